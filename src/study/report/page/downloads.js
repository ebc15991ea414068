// The links lead to files beside the page. These copies work where it was sent alone.
for (const figure of document.querySelectorAll("figure")) {
  const [picture, data] = figure.querySelectorAll("a[download]");
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  picture.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  data.href = `data:text/csv;charset=utf-8,${encodeURIComponent(data.dataset.csv)}`;
}
