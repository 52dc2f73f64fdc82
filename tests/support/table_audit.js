// Lists what is wrong with the page as a phone shows it. The browser tests evaluate this file.
(() => {
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((node) =>
      node.checkVisibility({ visibilityProperty: true }),
    );
  const box = (node) => node.getBoundingClientRect();
  const name = (node) => `${node.className} "${(node.ariaLabel ?? node.textContent).slice(0, 30)}"`;
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  for (const board of all(".board"))
    if (board.scrollWidth > board.clientWidth + 4) faults.push("the table is too wide");

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: parent } = texts.currentNode;
    if (!data.trim() || !parent.checkVisibility()) continue;
    if (Number.parseFloat(getComputedStyle(parent).fontSize) < 11.95)
      faults.push(`small text: ${data}`);
    for (const word of data.matchAll(/\p{L}{2,}/gu)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(({ top }) => Math.round(top))).size > 1)
        faults.push(`broken word: ${word[0]}`);
    }
  }

  // A road's piece has a larger target than its box. Hexes are measured across their corners.
  for (const node of all("button, a, select, summary, .readable:not(.crossing, .hexes *)")) {
    if (Math.min(box(node).width, box(node).height) < 43.5)
      faults.push(`small target: ${name(node)}`);
  }

  for (const node of all(".dock .moves > *, .reader > .moves > *")) {
    const within = box(node.closest(".dock, .reader > .moves"));
    if (
      box(node).bottom > Math.min(innerHeight, within.bottom) + 1 &&
      node.matches(".move, .group, .quiet")
    )
      faults.push(`out of reach: ${name(node)}`);
  }

  for (const node of all(".board .name > span, .board .entry"))
    if (node.scrollWidth > node.clientWidth + 1) faults.push(`cut short: ${node.textContent}`);
  for (const cell of all(".hexes .cell"))
    if (Math.max(box(cell).width, box(cell).height) < 43.5) faults.push("small hexes");

  for (const label of all(".place .label")) {
    for (const piece of all(".land .face")) {
      const [a, b] = [box(label), box(piece)];
      const [wide, deep] = [
        Math.min(a.right, b.right) - Math.max(a.left, b.left),
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
      ];
      if (wide > 1 && deep > 1) faults.push(`${label.textContent} covers ${piece.title}`);
    }
  }
  return [...new Set(faults)];
})();
