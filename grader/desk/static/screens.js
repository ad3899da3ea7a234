// Moving through a question's queue. A screen holds one card or a sheet of them, and one card is current.
import {parse, post} from "./server.js";
import {leaveFor} from "./turns.js";

const LOOK_AHEAD = {afterCard: 3, afterSheet: 1};  // screens that are fetched, with their pictures, early
const queue = document.getElementById("queue");
const plan = JSON.parse(queue.dataset.plan);
const fetchedScreens = new Map();
const panels = new WeakMap();

export const skims = "skims" in queue.dataset;  // decided cards come up too
export let position = 0;
export let cards = [];
export let current = null;

export const isOpen = card => !card.classList.contains("decided");
export const panelOf = card => panels.get(card);
export const field = (card, name) => panelOf(card).querySelector(`input.${name}`);
export const focusCurrent = () => current.focus({preventScroll: true});

function fetchScreen(number) {
  if (!fetchedScreens.has(number)) {
    const reply = post("screen", plan[number], {name: queue.dataset.question});
    const screen = reply.then(response => response.text()).then(parse);
    screen.catch(() => fetchedScreens.delete(number));
    fetchedScreens.set(number, screen);
  }
  return fetchedScreens.get(number);
}

async function show(number) {
  const screen = await fetchScreen(number);
  fetchedScreens.delete(number);
  position = number;
  document.getElementById("screen").replaceChildren(screen);
  document.getElementById("position").textContent = `${number + 1} of ${plan.length}`;
  cards = [...screen.querySelectorAll(".card")];
  for (const card of cards) panels.set(card, card.querySelector(".panel"));
  scrollTo(0, 0);
  makeCurrent(cards.find(isOpen) ?? cards[0]);
  const last = number + (cards.length > 1 ? LOOK_AHEAD.afterSheet : LOOK_AHEAD.afterCard);
  for (let next = number + 1; next <= last && next < plan.length; next++) fetchScreen(next);
}

export function showAfresh(number) {
  fetchedScreens.delete(number);
  return show(number);
}

// The same card stays current, with the comment that has been typed for it.
export async function reload() {
  const {submission, item} = current.dataset;
  const comment = field(current, "comment");
  await showAfresh(position);
  const same = cards.find(card => card.dataset.submission === submission && card.dataset.item === item);
  if (!same) return;
  if (comment.value !== comment.defaultValue) field(same, "comment").value = comment.value;
  makeCurrent(same, "nearest");
}

export function makeCurrent(card, scrollsTo = null) {
  current?.classList.remove("current");
  current = card;
  if (!card) return;
  card.classList.add("current");
  focusCurrent();
  if (scrollsTo) card.scrollIntoView({block: scrollsTo});
  panelOf(card).hidden = false;
  panelOf(card).querySelector("datalist").id = "comments";
  document.getElementById("panel").replaceChildren(panelOf(card));
}

// Screens that another marker has finished meanwhile are passed over.
export async function nextScreen(from = position + 1) {
  const wanted = skims ? ".card" : ".card:not(.decided)";
  for (let number = from; number < plan.length; number++) {
    if ((await fetchScreen(number)).querySelector(wanted)) return show(number);
    fetchedScreens.delete(number);
  }
  return leaveFor(queue.dataset.after);
}

export async function step(direction) {
  const card = cards[cards.indexOf(current) + direction];
  if (card) makeCurrent(card, "nearest");
  else if (direction > 0) await nextScreen();
  else if (position > 0) await showAfresh(position - 1);
}

// After a mark. Cards that were passed over on a sheet are still waiting for Enter.
export async function moveOn() {
  if (skims) return step(1);
  const next = cards.slice(cards.indexOf(current) + 1).find(isOpen) ?? cards.find(isOpen);
  if (next) makeCurrent(next, "nearest");
  else await nextScreen();
}
