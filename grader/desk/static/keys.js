// What each key and click does on a question's page.
import * as marks from "./marks.js";
import * as screen from "./screens.js";
import {inTurn} from "./turns.js";
import * as viewer from "./viewer.js";

const FIELDS = {c: "comment", n: "points"};
const KEYS = {
  Enter: marks.acceptRest,
  ArrowRight: () => screen.step(1),
  ArrowLeft: () => screen.step(-1),
  a: () => marks.decideGroup("accept"),
  r: () => marks.decideGroup("reject"),
  u: marks.undo,
  z: enlarge,
  p: () => viewer.show("pdf", screen.current.dataset.submission),
  s: () => viewer.show("source", screen.current.dataset.submission),
  f: () => viewer.show("findings", screen.current.dataset.submission),
  w: () => viewer.pick(screen.current.dataset.submission, region => inTurn(() => marks.savePlace(region))),
};
// Between c or n and its turn, what is typed is text for this field, and must not be taken for commands.
let awaitedField = null;

function enlarge() {
  screen.current.classList.toggle("enlarged");
  screen.makeCurrent(screen.current, "nearest");
}

async function goToField(name) {
  awaitedField = name;
  await inTurn(() => screen.field(screen.current, name).focus());
  awaitedField = null;
}

function keyInField(key, name) {
  if (key === "Enter") inTurn(name === "comment" ? marks.saveComment : marks.savePoints);
  if (key === "Escape") inTurn(screen.focusCurrent);
}

function keyTypedAhead(key, name) {
  if (key.length > 1) return keyInField(key, name);
  inTurn(() => { screen.field(screen.current, name).value += key; });
}

// By its place on the keyboard, since Shift changes a key's character. Without Num Lock, the pad has no digits.
function digitOf(event) {
  if (event.code.startsWith("Numpad")) return Number(event.key) || 0;
  return Number(/^Digit(\d)$/.exec(event.code)?.[1] ?? 0);
}

function keyOnCard(event) {
  const digit = digitOf(event);
  if (!(digit || event.key in FIELDS || event.key in KEYS)) return;
  event.preventDefault();
  if (event.repeat && !event.key.startsWith("Arrow")) return;  // a held key must not mark a class unseen
  if (digit) inTurn(() => marks.applyItem(digit, event.shiftKey));
  else if (event.key in FIELDS) goToField(FIELDS[event.key]);
  else inTurn(KEYS[event.key]);
}

document.addEventListener("keydown", event => {
  const {key, target} = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || viewer.isOpen()) return;
  if (target.matches("#panel input")) return keyInField(key, target.matches(".comment") ? "comment" : "points");
  if (target.matches("input") || (key === "Enter" && target.matches("a"))) return;
  if (!awaitedField) return keyOnCard(event);
  event.preventDefault();
  keyTypedAhead(key, awaitedField);
});

document.getElementById("panel").addEventListener("focusin", marks.offerComments);

document.getElementById("queue").addEventListener("click", event => {
  const button = event.target.closest("[data-number]");
  const card = event.target.closest(".card");
  if (button) inTurn(() => marks.applyItem(Number(button.dataset.number), event.shiftKey));
  else if (card) inTurn(() => card.isConnected && screen.makeCurrent(card));
});

// On Back, a browser may bring the page back as it was, with marks that are out of date.
addEventListener("pageshow", event => {
  if (event.persisted) location.reload();
});
inTurn(() => screen.nextScreen(0));
