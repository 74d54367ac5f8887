// What all pages share. Text goes into a page only as text nodes and attribute values.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// ---- Listings of code

const KEYWORDS = {
  modula: `AND ARRAY BEGIN BY CASE CONST DEFINITION DEFNET DIV DO ELSE ELSIF END ENDEF EXIT FOR FORALL
    FROM IF IMPLEMENTATION IMPORT IN LOOP MOD MODULE NOT OF OR PARALLEL PARBEGIN PAREND POINTER
    PROCEDURE RECEIVE RECORD REPEAT RETURN SEND SET SYNC THEN TO TYPE UNTIL VAR WHILE WITH`,
  fortran: `allocatable allocate call case character common complex concurrent contains continue defnet
    do else elsewhere end enddo endef endif forall function goto if implicit in integer logical
    module parallel parameter parbegin parend print program real receive return select send stop
    subroutine sync then type use where while`,
  c: "break case const continue default do else for goto if return sizeof static struct switch typedef void while",
};

function tokenPattern(comment, quote, keywords, flags = "") {
  const words = keywords.split(/\s+/).join("|");
  return new RegExp(`(?<comment>${comment})|(?<quote>${quote})|\\b(?<keyword>${words})\\b`, "gm" + flags);
}

const QUOTED = /"[^"\n]*"|'[^'\n]*'/.source;
const TOKENS = {
  modula: tokenPattern(/\(\*(?!\s*,)[^]*?\*\)/.source, QUOTED, KEYWORDS.modula),
  fortran: tokenPattern(/!.*|\/\*.*/.source, QUOTED, KEYWORDS.fortran, "i"),
  fixed: tokenPattern(/!.*|^[c*].*/.source, QUOTED, KEYWORDS.fortran, "i"),
  c: tokenPattern(/\/\/.*/.source, /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/.source, KEYWORDS.c),
};

// An element for each line of a text, with its keywords, comments and strings marked.
function codeLines(text, notation) {
  text = text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  const lines = [];
  const startLine = () => lines.push(html("div", { class: "line", "data-number": lines.length + 1 }));
  const add = (part, kind) => part.split("\n").forEach((piece, k) => {
    if (k > 0) startLine();
    if (piece) lines.at(-1).append(kind ? html("span", { class: kind }, piece) : piece);
  });
  startLine();
  let done = 0;
  for (const token of text.matchAll(TOKENS[notation])) {
    add(text.slice(done, token.index));
    add(token[0], Object.keys(token.groups).find(kind => token.groups[kind]));
    done = token.index + token[0].length;
  }
  add(text.slice(done));
  return lines;
}

// A box with the user's files, one below the other. Line n of file f is lines[f][n - 1].
function sourceListing(sources) {
  const box = html("div", { class: "listing", id: "source" });
  const lines = sources.map(source => source ? codeLines(source.text, source.notation) : []);
  sources.forEach((source, file) => {
    if (source && sources.filter(Boolean).length > 1) box.append(html("div", { class: "file" }, source.path));
    for (const line of lines[file]) box.append(line);
  });
  return { box, lines };
}

// Scrolls the box alone, and only if it has to.
function scrollWithin(box, element) {
  const top = element.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < 0 || top > box.clientHeight - 40) box.scrollTop += top - box.clientHeight / 3;
}

// Gives a class to these elements, and takes it from all others.
function markOnly(name, elements) {
  for (const element of document.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}
