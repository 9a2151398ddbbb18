// Finds names from a few typed letters, whatever their case, accents and punctuation.
const plain = (text) =>
  text.normalize("NFKD").replace(/\p{M}|['’]/gu, "").toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ").trim();
const withoutArticle = (text) => text.replace(/^(the|an?) /, "");

// Returns a function from words to positions in `names`, best first. Ties keep their order.
export function searcher(names) {
  const entries = names.map((name) => ({
    whole: plain(name),
    title: withoutArticle(plain(name.replace(/\s*\(.*\)$/, ""))), // without its year
  }));
  return (typed) => {
    const query = plain(typed);
    if (!query) return [...names.keys()];
    const [words, start] = [query.split(" "), withoutArticle(query)];
    const tests = [
      ({ whole, title }) => whole === query || title === start,
      ({ whole, title }) => whole.startsWith(query) || title.startsWith(start),
      ({ whole }) => words.every((word) => ` ${whole}`.includes(` ${word}`)),
      ({ whole }) => whole.replaceAll(" ", "").includes(words.join("")),
    ];
    const ranks = entries.map((entry) => tests.findIndex((test) => test(entry)));
    return [...names.keys()].filter((n) => ranks[n] >= 0).sort((a, b) => ranks[a] - ranks[b]);
  };
}
