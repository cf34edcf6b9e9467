// The data of a page that is built ahead lies in a file of its own.
export default { compatibilityDate: "2025-01-01", telemetry: false, routeRules: { "/ahead": { prerender: true } } };
