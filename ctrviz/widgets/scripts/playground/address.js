// Keeps the playground's state in the page's address, so that a link brings it back.
const DELAY = 250; // milliseconds; some browsers limit how often an address may change

// The address belongs to a page's first playground. A notebook's is not ours to change.
export function address(figure) {
  const isInNotebook = self !== top || figure.closest(".jp-OutputArea, .output_area");
  const isOurs = !isInNotebook && document.querySelector(".cv-playground") === figure;
  let timer;
  const write = (query) => {
    clearTimeout(timer);
    if (isOurs) {
      timer = setTimeout(() => history.replaceState(history.state, "", `?${query}`), DELAY);
    }
  };
  return { isOurs, query: isOurs ? location.search : "", write };
}
