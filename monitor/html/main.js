// Puts the page together, and draws it again when its size or colours change.

const timeline = new Timeline();
const percentiles = new Percentiles();

function drawPlots() {
  resolvedColours.clear();
  timeline.draw();
  percentiles.draw();
}

/** A canvas cannot follow the style sheet, so the page takes paper's width and colours first. @param {boolean} isOn */
function setPaper(isOn) {
  document.documentElement.classList.toggle("paper", isOn);
  drawPlots();
}

for (const run of isOverlay ? runs : []) {
  const box = make("input", { type: "checkbox", checked: true });
  box.onchange = () => {
    run.shown = box.checked;
    fillTables(timeline);
    drawPlots();
  };
  byId("runs").append(make("label", "chip", box, runLabel(run)));
}
fillHeader();
fillSummary();
fillTables(timeline);
drawPlots();

let drawnWidth = byId("timeline").clientWidth;
addEventListener("resize", () => {
  if (drawnWidth !== (drawnWidth = byId("timeline").clientWidth)) drawPlots();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlots);
addEventListener("beforeprint", () => setPaper(true));
addEventListener("afterprint", () => setPaper(false));
