// Keys take effect in turn, since each may wait for the desk. The status line says how the last one went.
const queue = document.getElementById("queue");
const status = document.getElementById("status");
let lastTurn = Promise.resolve();
let waiting = 0;
let refusals = 0;

export function say(text, isTrouble = false) {
  status.textContent = text;
  status.classList.toggle("trouble", isTrouble);
}

// Keys that were typed ahead of a refusal are dropped, since they were meant for other cards.
export function inTurn(action) {
  const refusalsWhenTyped = refusals;
  const takeTurn = async () => {
    try {
      if (refusals === refusalsWhenTyped) await action();
    } catch (error) {
      refusals += 1;
      say(error.message, true);
    }
    waiting -= 1;
    queue.ariaBusy = String(waiting > 0);
  };
  waiting += 1;
  queue.ariaBusy = "true";
  lastTurn = lastTurn.then(takeTurn);
  return lastTurn;
}

// It never settles: a key typed now must not land on the card that is still in view.
export function leaveFor(url) {
  location.assign(url);
  return new Promise(() => {});
}
