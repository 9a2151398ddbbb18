// Writes out how the selected cell was made. It adds up only the terms too many to list.
import { make } from "../toolkit.js";
import { figures } from "./pass.js";

const [MOST_TERMS, LARGEST_TERMS] = [8, 4];
const product = (factors) => factors.reduce((a, b) => a * b);
const bracketed = (number) => (number < 0 ? `(${figures(number)})` : figures(number));

function writeSum(terms) {
  const write = (factors) => factors.map(bracketed).join(" × ");
  if (terms.flat().length <= MOST_TERMS) return terms.map(write).join(" + ");
  const sorted = terms.toSorted((a, b) => Math.abs(product(b)) - Math.abs(product(a)));
  const rest = sorted.splice(LARGEST_TERMS);
  const remainder = rest.reduce((total, factors) => total + product(factors), 0);
  const others = `${bracketed(remainder)} from ${rest.length} smaller terms`;
  return [...sorted.map(write), rest.length > 1 ? others : write(rest[0])].join(" + ");
}

export function arithmetic(pass, row) {
  const element = make("div", { className: "cv-sum cv-foot", role: "status", tabIndex: 0 });
  element.ariaLabel = "How the selected cell was made";

  const remark = (name, cell) => {
    if (name === "z") return ` Its sigmoid is the probability, ${pass.probability()}.`;
    return name === "X0" || name === "w" ? ` Here that is “${row.label(cell[0])}”.` : "";
  };

  const show = ({ name, cell }, terms) => {
    const { words, through, opaque } = pass.recipe(name, cell);
    const heading = `${pass.tensors[name].title} [${pass.place(name, cell)}]. `;
    const result = make("div", {}, make("b", {}, figures(pass.value(name, cell))));
    if (terms.length && !opaque) {
      const sum = writeSum(terms.map((term) => term.map((source) => pass.value(...source))));
      result.append(" = ", through ? `${through}(${sum})` : sum);
    }
    const sentence = make("div", {}, make("b", {}, heading), words, remark(name, cell));
    element.replaceChildren(sentence, result);
  };
  return { element, show };
}
