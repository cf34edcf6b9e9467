import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { roughly } from "../core/format.js";
import { theme } from "../core/theme.js";

const HEIGHT = 150;
const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit" });

/**
 * One figure over time. Its heading shows the latest value, or the one under the pointer.
 * @param {{title: string, tone: string, times: number[], values: (number | null)[]}} props
 */
export function Chart({ title, tone, times, values }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const [pointed, setPointed] = useState(/** @type {number | null} */ (null));
  const scheme = theme.use();
  useEffect(() => {
    const element = /** @type {HTMLDivElement} */ (box.current);
    const chart = new uPlot(options(getComputedStyle(element), setPointed), [times, values], element);
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT }));
    sizes.observe(element);
    plot.current = chart;
    return () => {
      sizes.disconnect();
      chart.destroy();
    };
  }, [scheme]);
  useEffect(() => plot.current?.setData([times, values]), [times, values]);

  const value = values.at(pointed ?? -1);
  const highest = Math.max(0, ...values.map(Number));
  return h(
    "section",
    { class: "panel chart" },
    h(
      "header",
      null,
      h("h2", null, title),
      h("span", { class: "muted" }, pointed !== null && new Date(1000 * times[pointed]).toLocaleTimeString()),
      h("strong", null, typeof value === "number" ? roughly(value) : "–"),
    ),
    h("div", { ref: box, class: tone, role: "img", "aria-label": `${title}, at most ${roughly(highest)}` }),
  );
}

/**
 * @param {CSSStyleDeclaration} style the chart's colours, which a canvas cannot take from CSS
 * @param {(index: number | null) => void} onPoint
 * @returns {uPlot.Options}
 */
function options(style, onPoint) {
  const axis = { stroke: style.textDecorationColor, font: `11px ${style.fontFamily}`, ticks: { show: false } };
  return {
    width: 300,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_, __, most) => [0, Math.max(1, most) * 1.1] } },
    axes: [
      {
        ...axis,
        size: 28,
        space: 80,
        incrs: [60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200],
        grid: { show: false },
        values: (_, ticks) => ticks.map((time) => CLOCK.format(1000 * time)),
      },
      {
        ...axis,
        size: 44,
        grid: { stroke: style.borderColor, width: 1 },
        values: (_, ticks) => ticks.map(roughly),
      },
    ],
    series: [{}, { stroke: style.color, width: 2, fill: `color-mix(in srgb, ${style.color} 14%, transparent)` }],
    hooks: { setCursor: [(chart) => onPoint(chart.cursor.idx ?? null)] },
  };
}
