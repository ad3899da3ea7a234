// The dialog that shows a student's whole PDF, source or findings, and in which a place is picked.
import {address} from "./server.js";

const WHOLE_PAGE = {left: 0, top: 0, right: 1, bottom: 1};
const LEAST_DRAG = 10;  // in pixels. Less is a click, which picks the whole page
const dialog = document.getElementById("viewer");
const body = document.getElementById("viewer-body");
let onPicked = null;
let pageIndex = 0;

export const isOpen = () => dialog.open;

function open(content, hint = "") {
  document.getElementById("viewer-hint").textContent = `${hint} Esc closes.`;
  body.replaceChildren(content);
  body.classList.toggle("picking", Boolean(onPicked));
  dialog.showModal();
  body.scrollTop = 0;
  body.focus();
}

// The student's work from one of the desk's pages, or else the error that it shows.
async function fetchWork(kind, submission) {
  const html = await (await fetch(address(kind, {submission}))).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  return page.getElementById("work") ?? page.querySelector("main");
}

// The findings are a whole page with its own style, so they go in a frame.
function framedFindings(submission) {
  const frame = document.createElement("iframe");
  Object.assign(frame, {src: address("findings", {submission}), title: "Findings"});
  frame.addEventListener("load", () => {
    frame.contentWindow.addEventListener("keydown", event => {
      if (event.key !== "Escape") return;
      frame.remove();
      dialog.close();
    });
    frame.contentWindow.focus();
  });
  return frame;
}

export async function show(kind, submission) {
  onPicked = null;
  open(kind === "findings" ? framedFindings(submission) : await fetchWork(kind, submission));
}

export async function pick(submission, callback) {
  const pages = await fetchWork("pdf", submission);
  onPicked = callback;
  open(pages, "Drag a box round the right place, or choose a page with ← and → and press Enter.");
  turnTo(0);
}

function turnTo(wanted) {
  const pages = [...body.querySelectorAll(".pdf-page")];
  pageIndex = Math.max(0, Math.min(wanted, pages.length - 1));
  pages.forEach((page, index) => page.classList.toggle("current", index === pageIndex));
  pages[pageIndex]?.scrollIntoView();
}

// The sides are shares of the page's width and height.
function choose(pageImage, {left, top, right, bottom}) {
  const {page, width, height} = pageImage.dataset;
  dialog.close();
  onPicked({page: Number(page), left: left * width, top: top * height, right: right * width, bottom: bottom * height});
}

function boxBetween(start, end) {
  const left = Math.min(start.clientX, end.clientX);
  const top = Math.min(start.clientY, end.clientY);
  return new DOMRect(left, top, Math.abs(end.clientX - start.clientX), Math.abs(end.clientY - start.clientY));
}

function sharesOf(pageImage, box) {
  if (box.width < LEAST_DRAG || box.height < LEAST_DRAG) return WHOLE_PAGE;
  const {x, y, width, height} = pageImage.getBoundingClientRect();
  return {
    left: (box.left - x) / width,
    top: (box.top - y) / height,
    right: (box.right - x) / width,
    bottom: (box.bottom - y) / height,
  };
}

// A frame that had the focus would go on taking the keys.
dialog.addEventListener("close", () => {
  if (!dialog.open) body.replaceChildren();
  window.focus();
});

dialog.addEventListener("keydown", event => {
  event.stopPropagation();
  const page = body.querySelector(".pdf-page.current");
  if (!onPicked || !page) return;
  if (event.key === "ArrowRight") turnTo(pageIndex + 1);
  if (event.key === "ArrowLeft") turnTo(pageIndex - 1);
  if (event.key === "Enter") choose(page, WHOLE_PAGE);
});

body.addEventListener("pointerdown", start => {
  const page = start.target.closest(".pdf-page");
  if (!onPicked || !page) return;
  const outline = dialog.appendChild(Object.assign(document.createElement("div"), {id: "outline"}));
  page.setPointerCapture(start.pointerId);
  page.onpointermove = now => {
    const box = boxBetween(start, now);
    for (const name of ["left", "top", "width", "height"]) outline.style[name] = `${box[name]}px`;
  };
  page.onpointerup = end => {
    outline.remove();
    choose(page, sharesOf(page, boxBetween(start, end)));
  };
});
