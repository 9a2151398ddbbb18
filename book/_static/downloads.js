// From disk, a browser ignores a link's `download` and shows the notebook as text. Such a page
// may not fetch a file either, but it may load a script: _ext/publishing.py writes one beside
// each notebook, which calls this.
self.saveNotebook = (name, text) => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  link.download = name;
  link.click();
};

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[download][href$='.ipynb']");
  if (!link || location.protocol !== "file:") return;
  event.preventDefault();
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});
