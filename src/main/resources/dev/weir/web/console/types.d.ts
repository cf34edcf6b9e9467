// The console's types. .ci/scripts makes api.d.ts from schemas/openapi.json.
import type { ComponentChildren } from "preact";
import type { components } from "./api";
import type { ApiError as Failed } from "./core/api.js";

type Schemas = components["schemas"];

declare global {
  type Activity = Schemas["Activity"];
  type Broken = Schemas["Broken"];
  type Change = Schemas["Change"];
  type Edited = Schemas["Edited"];
  type Failure = Schemas["Failure"];
  type Host = Schemas["Host"];
  type Instance = Schemas["Instance"];
  type Job = Schemas["Job"];
  type Preview = Schemas["Preview"];
  type Recipe = Schemas["Recipe"];
  type Result = Schemas["Result"];
  type Rights = Schemas["Rights"];
  type Round = Schemas["Round"];
  type ShownPage = Schemas["ShownPage"];
  type Status = Schemas["Status"];
  type Watch = Schemas["Watch"];

  type ApiError = Failed;
  type Children = ComponentChildren;
  type Column<Row> = { name: Children; class?: string; show: (row: Row) => Children };
  type Live<Answer> = { data?: Answer; error?: ApiError };
  type Typed = Event & { currentTarget: HTMLInputElement };

  interface JSON {
    rawJSON(text: string): object;
    isRawJSON(value: unknown): value is { rawJSON: string };
  }
}
