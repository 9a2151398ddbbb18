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
  const query = isOurs ? location.search : "";
  // A link leads to the playground. After Back or a reload, readers return to where they were.
  const isNew = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  return { isOurs, query, write, isFollowed: isNew && query.includes("paint=") && !location.hash };
}
