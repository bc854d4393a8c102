"use strict";
// What the other scripts share: the packed data, and elements that hold users' text as text.

const byId = (id) => document.getElementById(id);
const unpacked = new Map();

function unpack(name) {
  if (!unpacked.has(name)) {
    const letters = atob(byId(`packed-${name}`).textContent);
    const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(name, new Response(stream).json());
  }
  return unpacked.get(name);
}

// A child that is a string becomes a text node, never markup. One that is false or empty is left out.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
