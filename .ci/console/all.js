const { after, before, describe } = require("node:test");
const { rig } = require("./rig");

describe("the console", () => {
  before(() => rig.start());
  after(() => rig.stop());
  for (const file of process.argv.length > 2
    ? process.argv.slice(2)
    : ["views", "access", "editor", "hostile", "real"]) {
    require(`./${file}`);
  }
});
