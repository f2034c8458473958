// Jack, queen and king: half a figure, and the same half again upside down.

import { svg } from "./dom.js";
import { pip } from "./suits.js";

const ROBE = ["robe", "M28 70V60Q31 52 43 49H57Q69 52 72 60V70Z"];
const FACE = ["skin", "M42.5 31H57.5V40Q57 48 50 49Q43 48 42.5 40Z"];
const EYES = ["line", "M44.5 36H48M52 36H55.5M50 37L49 41H51"];

// Paint and outline, back to front.
const FIGURES = {
  K: [
    ["steel", "M67 56V24L68.7 19L70.4 24V56Z"],
    ROBE,
    ["trim", "M36 52L43 49L50 60L57 49L64 52L54 70H46Z"],
    ["gold", "M42 30Q37 40 37 47Q41 50 45 46H55Q59 50 63 47Q63 40 58 30Z"],
    FACE,
    ["steel", "M42.5 41Q46 45 50 42.5Q54 45 57.5 41Q58 51 50 56Q42 51 42.5 41Z"],
    ["gold", "M41 31L37 17L44 23L50 14L56 23L63 17L59 31Z"],
    ["robe", "M40.2 28H59.8L59 32H41Z"],
    EYES,
    ["line", "M48 46H52"],
  ],
  Q: [
    ["trim", "M42 27Q34 40 35 55H65Q66 40 58 27Z"],
    ROBE,
    ["gold", "M37 52L43 49H57L63 52Q58 64 50 64Q42 64 37 52Z"],
    ["skin", "M46 46H54L57 51Q50 60 43 51Z"],
    FACE,
    ["gold", "M50 30Q46 35 42 35L40 48Q37 38 42 28H58Q63 38 60 48L58 35Q54 35 50 30Z"],
    ["gold", "M42 29L39 20L45 23L50 16L55 23L61 20L58 29Q50 26 42 29Z"],
    EYES,
    ["lips", "M47.5 44Q50 42.5 52.5 44Q50 46.5 47.5 44Z"],
  ],
  J: [
    ["gold", "M54 25Q58 13 70 15Q66 24 57 27Z"],
    ROBE,
    ["trim", "M33 54L41 50L64 70H50Z"],
    ["gold", "M42 30Q38 38 38 45Q41 48 45 45H55Q59 48 62 45Q62 38 58 30Z"],
    ["steel", "M42 47H58L61 53L50 55L39 53Z"],
    FACE,
    ["robe", "M41 31L36 23Q48 17 61 23L59 31Z"],
    ["trim", "M40 28.5H60V32H40Z"],
    EYES,
    ["line", "M48 44.5H52"],
  ],
};

export function court(rank, suit) {
  const half = (transform) =>
    svg(
      "g",
      { transform },
      FIGURES[rank].map(([paint, d]) => svg("path", { class: paint, d })),
      svg("g", { class: "badge" }, pip(suit, 35, 63, 8), pip(suit, 65, 63, 8)),
    );
  return svg(
    "g",
    { class: "court" },
    svg("rect", { class: "frame", x: 28, y: 11, width: 44, height: 118, rx: 2 }),
    half(null),
    half("rotate(180 50 70)"),
    svg("path", { class: "gold", d: "M28 68H72V72H28Z" }),
  );
}
