import { expect, it } from "vitest";
import { partsOfName } from "../../../src/cli/prompts/ask-name.js";

it.each([
  ["stock_get_price", "service stock, action get, resource price"],
  ["getUser", "action get, resource user"],
  [
    "crm_get_or_create_user",
    "service crm, action get_or_create, resource user",
  ],
  ["help desk list tags", "service help_desk, action list, resource tags"],
  ["shop_frobnicate_cart", "service shop, action frobnicate, resource cart"],
  ["", ""],
])("shows the parts of %j", (name, parts) => {
  expect(partsOfName(name)).toBe(parts);
});
