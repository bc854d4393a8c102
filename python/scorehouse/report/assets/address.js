// The address is the page's only state: `#section&control=value&...`. A control or a link writes to
// it, and then every part of the page is drawn from it, so that reload, back and a copied link agree.

const address = { section: "", choices: new URLSearchParams(), parts: [], isUnknown: false };
let drawing = Promise.resolve();

function parsed(fragment) {
  const [section, ...choices] = fragment.replace(/^#/, "").split("&");
  if (section.includes("=")) return { section: "", choices: new URLSearchParams(fragment.slice(1)) };
  return { section, choices: new URLSearchParams(choices.join("&")) };
}

// Sets a control from the address, and returns its value. `options` fills a list that varies.
function chosen(id, options, usual) {
  const control = byId(id);
  const wanted = address.choices.get(id);
  control.disabled = false;
  if (!control.options) {
    if (control.value !== (wanted ?? "")) control.value = wanted ?? "";
    return control.value;
  }
  if (options && control.listed !== JSON.stringify(options)) {
    control.listed = JSON.stringify(options);
    control.replaceChildren(...options.map((value) => new Option(value, value)));
  }
  const all = [...control.options];
  const found = all.find((option) => option.value === wanted);
  address.isUnknown ||= wanted !== null && !found && !options;
  const fallback = all.find((option) => option.defaultSelected || option.value === usual);
  control.selectedIndex = all.indexOf(found ?? fallback ?? all[0]);
  return control.value;
}

function draw() {
  document.documentElement.classList.remove("ready");
  const own = (drawing = drawing.catch(reportError).then(async () => {
    Object.assign(address, parsed(location.hash), { isUnknown: false });
    await Promise.all(address.parts.map((part) => part()));
    byId("unknown-choice").hidden = !address.isUnknown;
    if (own === drawing) document.documentElement.classList.add("ready");
  }));
  return own;
}

// An empty value takes a choice out. Typing amends the last step of history, and adds none.
function go(section, changes, amends = false) {
  const { choices } = parsed(location.hash);
  for (const [id, value] of changes) value === "" ? choices.delete(id) : choices.set(id, value);
  const fragment = [`#${section}`, choices.toString()].filter(Boolean).join("&");
  if (fragment !== location.hash) history[amends ? "replaceState" : "pushState"](null, "", fragment);
  return draw();
}

const reveal = () => address.section && byId(address.section)?.scrollIntoView();

// `resets` names, for a control, the choices that mean nothing once it has changed.
function follow(resets) {
  document.addEventListener("input", ({ target }) => {
    const changes = [[target.id, target.value], ...(resets[target.id] ?? []).map((id) => [id, ""])];
    const isTyping = !target.options && parsed(location.hash).choices.has(target.id);
    go(target.closest("[id]:is(section)").id, changes, isTyping);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    const { section, choices } = parsed(link.getAttribute("href"));
    event.preventDefault();
    go(section, choices).then(reveal);
  });

  addEventListener("popstate", () => draw().then(() => isInView(byId(address.section)) || reveal()));
  return draw().then(reveal);
}

function isInView(place) {
  const box = place?.getBoundingClientRect();
  return !box || (box.bottom > 0 && box.top < innerHeight);
}
