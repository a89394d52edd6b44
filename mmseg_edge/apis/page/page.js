const element = (id) => document.getElementById(id);
const sliders = ["detail", "threshold", "width"].map(element);
const [detail, threshold, width] = sliders;
let photo, newestFile, isDrawing;

function say(text, isError = false) {
  element("status").textContent = text;
  element("status").classList.toggle("error", isError);
}

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("there is no answer; is `mmseg-edge app` still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

function drawingAddress(suffix) {
  const settings = new URLSearchParams(sliders.map((each) => [each.id, each.value]));
  return `photos/${photo.key}/drawing.${suffix}?${settings}`;
}

// Each detail has its own threshold, which lies between those of the levels 0, 0.5 and 1.
function resetThreshold() {
  const [coarse, middle = coarse, fine = coarse] = photo.thresholds;
  const lead = 2 * detail.value - 1;
  threshold.value = middle + Math.abs(lead) * ((lead < 0 ? coarse : fine) - middle);
}

async function redraw() {
  for (const each of sliders) each.nextElementSibling.value = each.value;
  // One request at a time: while a slider moves, only its newest value matters.
  if (isDrawing) return;
  isDrawing = true;
  const image = element("drawing");
  try {
    while (image.dataset.shows !== drawingAddress("svg")) {
      const address = drawingAddress("svg");
      const drawing = await (await ask(address)).blob();
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(drawing);
      image.dataset.shows = address;
    }
  } catch (error) {
    say(error.message, true);
  }
  isDrawing = false;
}

async function open(file) {
  if (!file) return;
  newestFile = file;
  say(`Finding the edges of ${file.name}…`);
  try {
    const answer = await (await ask("photos", { method: "PUT", body: file })).json();
    if (file !== newestFile) return;
    photo = { ...answer, stem: file.name.replace(/\.[^.]*$/, "") };
    element("photo").src = `photos/${photo.key}/photo.jpg`;
    detail.disabled = photo.thresholds.length === 1;
    document.querySelector("main").hidden = false;
    say(file.name);
    width.value = Math.max(photo.side / 400, 1);
    resetThreshold();
    redraw();
  } catch (error) {
    say(`${file.name}: ${error.message}`, true);
  }
}

async function download(suffix) {
  try {
    const href = URL.createObjectURL(await (await ask(drawingAddress(suffix))).blob());
    Object.assign(document.createElement("a"), { href, download: `${photo.stem}-edges.${suffix}` }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    say(error.message, true);
  }
}

for (const suffix of ["png", "svg"]) element(suffix).addEventListener("click", () => download(suffix));
detail.addEventListener("input", resetThreshold);
for (const each of sliders) each.addEventListener("input", redraw);
element("file").addEventListener("change", ({ target }) => {
  open(target.files[0]);
  target.value = "";
});
addEventListener("paste", (event) => open(event.clipboardData.files[0]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});
