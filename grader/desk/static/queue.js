// Marks one question across the class. A screen holds one card or a sheet of them, and one card is current.
import {address, parse, post} from "./server.js";
import * as viewer from "./viewer.js";

const LOOK_AHEAD = 3;  // screens that are fetched, with their pictures, before they are needed
const queue = document.getElementById("queue");
const plan = JSON.parse(queue.dataset.plan);
const skims = "skims" in queue.dataset;
const fetchedScreens = new Map();
const panels = new WeakMap();
let position = 0;
let cards = [];
let current = null;
let pending = Promise.resolve();
let waiting = 0;
let troubles = 0;

const isOpen = card => !card.classList.contains("decided");
const field = (card, name) => panels.get(card).querySelector(`.${name}`);
const ticked = card => [...panels.get(card).querySelectorAll("[aria-pressed=true]")].map(b => Number(b.dataset.number));
const actions = () => JSON.parse(sessionStorage.getItem("actions") ?? "[]");

function say(text, isTrouble = false) {
  const status = document.getElementById("status");
  status.textContent = text;
  status.classList.toggle("trouble", isTrouble);
}

// Keys take effect in turn. Those typed ahead of a refusal are dropped, since they were meant for other cards.
function inTurn(step) {
  const troublesWhenTyped = troubles;
  waiting += 1;
  queue.ariaBusy = "true";
  pending = pending.then(() => troubles === troublesWhenTyped && step()).catch(async error => {
    if (error.isConflict) await show(position, true).catch(() => {});
    troubles += 1;
    say(error.message, true);
  }).finally(() => {
    waiting -= 1;
    queue.ariaBusy = String(waiting > 0);
  });
}

function fetchScreen(number) {
  if (!fetchedScreens.has(number)) {
    const screen = post("screen", plan[number]).then(response => response.text()).then(parse);
    screen.catch(() => fetchedScreens.delete(number));
    fetchedScreens.set(number, screen);
  }
  return fetchedScreens.get(number);
}

async function show(number, isAfresh = false) {
  if (isAfresh) fetchedScreens.delete(number);
  const screen = await fetchScreen(number);
  fetchedScreens.delete(number);
  position = number;
  document.getElementById("screen").replaceChildren(screen);
  cards = [...screen.querySelectorAll(".card")];
  for (const card of cards) panels.set(card, card.querySelector(".panel"));
  document.getElementById("place").textContent = `${number + 1} of ${plan.length}`;
  scrollTo(0, 0);
  makeCurrent(cards.find(isOpen) ?? cards[0], false);
  const lookAhead = cards.length > 1 ? 1 : LOOK_AHEAD;
  for (let next = number + 1; next <= number + lookAhead && next < plan.length; next++) fetchScreen(next);
}

function makeCurrent(card, scrolls = true) {
  current?.classList.remove("current");
  current = card;
  if (!card) return;
  card.classList.add("current");
  card.focus({preventScroll: true});
  if (scrolls) card.scrollIntoView({block: "nearest"});
  panels.get(card).hidden = false;
  document.getElementById("panel").replaceChildren(panels.get(card));
}

// Screens that another marker has finished meanwhile are passed over.
async function nextScreen(from = position + 1) {
  for (let number = from; number < plan.length; number++) {
    if (skims || (await fetchScreen(number)).querySelector(".card:not(.decided)")) return show(number);
    fetchedScreens.delete(number);
  }
  return leaveFor(queue.dataset.after);
}

function leaveFor(url) {
  location.assign(url);
  return new Promise(() => {});  // a key typed now must not land on the card that is still in view
}

async function step(direction) {
  const card = cards[cards.indexOf(current) + direction];
  if (card) return makeCurrent(card);
  if (direction > 0) return nextScreen();
  if (position > 0) await show(position - 1, true);
}

async function save(entries) {
  if (!entries.length) return;
  const sent = entries.map(([card, how]) => {
    const {submission, item, seen, digest, maximum} = card.dataset;
    return {submission, item, digest, seen: Number(seen), out_of: Number(maximum), comment: field(card, "comment").value, ...how};
  });
  const reply = await (await post("marks", sent)).json();
  entries.forEach(([card, how], n) => {
    const saved = reply.cards[n];
    card.dataset.seen = saved.seen;
    card.classList.toggle("decided", !saved.isOpen);
    if (!saved.isOpen) card.querySelector(".given b").textContent = saved.points;
    if (how.how === "comment") return;
    for (const button of panels.get(card).querySelectorAll("[data-number]")) {
      button.ariaPressed = String(how.rubric?.includes(Number(button.dataset.number)) ?? false);
    }
    delete card.dataset.isTicked;
  });
  const made = {action: reply.action, page: performance.timeOrigin, position};
  sessionStorage.setItem("actions", JSON.stringify([...actions().slice(-200), made]));
  say("Saved");
}

async function moveOn() {
  if (skims) return step(1);
  const later = cards.slice(cards.indexOf(current) + 1).find(isOpen);
  if (later) return makeCurrent(later);
  // Cards that were passed over on a sheet are still waiting for Enter.
  if (!cards.some(isOpen)) await nextScreen();
}

async function applyItem(number, isOneOfSeveral) {
  const button = panels.get(current).querySelector(`[data-number="${number}"]`);
  if (!button) return;
  if (isOneOfSeveral) {
    button.ariaPressed = String(button.ariaPressed !== "true");
    current.dataset.isTicked = "";
    return;
  }
  const others = "isTicked" in current.dataset ? ticked(current) : [];
  await save([[current, {how: "rubric", rubric: [...others, number]}]]);
  await moveOn();
}

function usualMark(card) {
  if ("isTicked" in card.dataset && ticked(card).length) return {how: "rubric", rubric: ticked(card)};
  if (!isOpen(card) || skims) return null;
  if ("suggested" in card.dataset) return {how: "accept"};
  return "acceptsRest" in queue.dataset ? {how: "rubric", rubric: [1]} : null;
}

// Only what has been in view is accepted. The rest of a long sheet scrolls up for the next Enter.
async function acceptRest() {
  const hasBeenInView = card => card === current || card.getBoundingClientRect().bottom < innerHeight + 40;
  const seen = cards.filter(hasBeenInView);
  await Promise.allSettled(seen.flatMap(card => [...card.querySelectorAll("img")].map(image => image.decode())));
  await save(seen.map(card => [card, usualMark(card)]).filter(([, how]) => how));
  const next = cards.find(card => (skims ? !seen.includes(card) : isOpen(card)));
  if (!next) return nextScreen();
  if (seen.includes(next)) say("Choose an item with a number key, or pass with the right arrow.", true);
  makeCurrent(next, false);
  next.scrollIntoView({block: "start"});
}

async function decideGroup(how) {
  const alike = card => isOpen(card) && "suggested" in card.dataset && card.dataset.group === current.dataset.group;
  const group = cards.filter(alike);
  await save(group.map(card => [card, {how}]));
  if (group.length) await moveOn();
}

async function undo() {
  const made = actions().at(-1);
  if (!made) return say("Nothing to undo");
  const forget = () => sessionStorage.setItem("actions", JSON.stringify(actions().slice(0, -1)));
  await post("undo", made.action).then(forget, error => {
    if (error.isConflict) forget();
    throw error;
  });
  if (made.page !== performance.timeOrigin) return leaveFor(address("next"));
  await show(made.position, true);
  say("Undone");
}

async function enterField(input) {
  if (input.classList.contains("comment")) {
    await save([[current, {how: "comment"}]]);
    return current.focus({preventScroll: true});
  }
  const points = Number(input.value.replace(",", "."));
  if (!input.value.trim() || !(points >= 0)) throw new Error("Type the points as a number.");
  await save([[current, {how: "points", points}]]);
  current.focus({preventScroll: true});
  await moveOn();
}

function pickPlace() {
  const {submission, item} = current.dataset;
  return viewer.pick(submission, region => inTurn(async () => {
    const number = cards.indexOf(current);
    await post("place", {submission, item, region});
    await show(position, true);
    makeCurrent(cards[number]);
  }));
}

const KEYS = {
  Enter: acceptRest,
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  a: () => decideGroup("accept"),
  r: () => decideGroup("reject"),
  u: undo,
  c: () => field(current, "comment").focus(),
  n: () => field(current, "points").focus(),
  z: () => { current.classList.toggle("enlarged"); makeCurrent(current); },
  p: () => viewer.show("pdf", current.dataset.submission),
  s: () => viewer.show("source", current.dataset.submission),
  f: () => viewer.show("findings", current.dataset.submission),
  w: pickPlace,
};

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || viewer.isOpen()) return;
  if (event.target.matches("#panel input")) {
    if (event.key === "Enter") inTurn(() => enterField(event.target));
    if (event.key === "Escape") current.focus({preventScroll: true});
    return;
  }
  if (event.target.matches("input") || (event.key === "Enter" && event.target.matches("a"))) return;
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  const isMove = event.key.startsWith("Arrow");
  const action = digit && !isMove ? () => applyItem(Number(digit[1]), event.shiftKey) : KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || isMove) inTurn(action);  // a key that is held down must not mark a class unseen
});

queue.addEventListener("click", event => {
  const button = event.target.closest("[data-number]");
  const card = event.target.closest(".card");
  if (button) inTurn(() => applyItem(Number(button.dataset.number), event.shiftKey));
  else if (card) inTurn(() => makeCurrent(card, false));
});

addEventListener("pageshow", event => event.persisted && location.reload());
inTurn(() => nextScreen(0));
