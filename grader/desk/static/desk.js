// What every page of the desk has: the marker's name, hiding names, and a search box if there is one.
const remember = (name, value) => {
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=strict`;
};
document.getElementById("marker").addEventListener("change", event => {
  remember("marker", event.target.value.trim());
  event.target.blur();
});
document.getElementById("hides-names").addEventListener("change", event => {
  remember("hides_names", event.target.checked ? "yes" : "no");
  location.replace(location.href);
});

const withoutAccents = text => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
document.getElementById("search")?.addEventListener("input", event => {
  const words = withoutAccents(event.target.value).split(/\s+/);
  for (const row of document.querySelectorAll("#students tbody tr")) {
    const text = withoutAccents(row.textContent);
    row.hidden = !words.every(word => text.includes(word));
  }
});
