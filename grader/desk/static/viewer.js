// The dialog that shows a student's whole PDF, source or findings, and in which a place is picked.
import {address} from "./server.js";

const dialog = document.getElementById("viewer");
const body = document.getElementById("viewer-body");
let onPicked = null;
let pageNumber = 0;

export const isOpen = () => dialog.open;

function open(content, hint) {
  document.getElementById("viewer-hint").textContent = `${hint} Esc closes.`;
  body.replaceChildren(content);
  body.classList.toggle("picking", Boolean(onPicked));
  dialog.showModal();
  body.scrollTop = 0;
  body.focus();
}

async function fetched(kind, submission) {
  const html = await (await fetch(address(kind, {submission}))).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  return page.getElementById("work") ?? page.querySelector("main");
}

export async function show(kind, submission) {
  onPicked = null;
  if (kind !== "findings") return open(await fetched(kind, submission), "");
  const frame = Object.assign(document.createElement("iframe"), {src: address(kind, {submission}), title: "Findings"});
  frame.addEventListener("load", () => {
    frame.contentWindow.addEventListener("keydown", event => {
      if (event.key !== "Escape") return;
      frame.remove();
      dialog.close();
    });
    frame.contentWindow.focus();
  });
  open(frame, "");
}

export async function pick(submission, callback) {
  const pages = await fetched("pdf", submission);
  onPicked = callback;
  open(pages, "Drag a box round the right place, or choose a page with ← and → and press Enter.");
  turnTo(0);
}

function turnTo(number) {
  const sheets = [...body.querySelectorAll(".sheet")];
  pageNumber = Math.max(0, Math.min(number, sheets.length - 1));
  sheets.forEach((sheet, n) => sheet.classList.toggle("current", n === pageNumber));
  sheets[pageNumber]?.scrollIntoView();
}

// The corners are shares of the page's width and height.
function finish(sheet, left, top, right, bottom) {
  const {page, width, height} = sheet.dataset;
  dialog.close();
  onPicked({page: Number(page), left: left * width, top: top * height, right: right * width, bottom: bottom * height});
}

// A frame that had the focus would go on taking the keys.
dialog.addEventListener("close", () => {
  if (!dialog.open) body.replaceChildren();
  window.focus();
});

dialog.addEventListener("keydown", event => {
  event.stopPropagation();
  const sheet = body.querySelector(".sheet.current");
  if (!onPicked || !sheet) return;
  if (event.key === "ArrowRight") turnTo(pageNumber + 1);
  if (event.key === "ArrowLeft") turnTo(pageNumber - 1);
  if (event.key === "Enter") finish(sheet, 0, 0, 1, 1);
});

body.addEventListener("pointerdown", start => {
  const sheet = start.target.closest(".sheet");
  if (!onPicked || !sheet) return;
  const box = dialog.appendChild(Object.assign(document.createElement("div"), {id: "box"}));
  const corners = now => [
    Math.min(start.clientX, now.clientX), Math.min(start.clientY, now.clientY),
    Math.max(start.clientX, now.clientX), Math.max(start.clientY, now.clientY),
  ];
  sheet.setPointerCapture(start.pointerId);
  sheet.onpointermove = now => {
    const [left, top, right, bottom] = corners(now);
    Object.assign(box.style, {left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px`});
  };
  sheet.onpointerup = end => {
    box.remove();
    const [left, top, right, bottom] = corners(end);
    const {x, y, width, height} = sheet.getBoundingClientRect();
    if (right - left < 10 || bottom - top < 10) return finish(sheet, 0, 0, 1, 1);
    finish(sheet, (left - x) / width, (top - y) / height, (right - x) / width, (bottom - y) / height);
  };
});
