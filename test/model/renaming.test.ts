import { expect, it } from "vitest";
import {
  isNamedAfter,
  isNamedOnlyAfter,
  nameAmong,
  renamed,
} from "../../src/model/renaming.js";

it.each([
  ["registerGetSumTool", "get-sum", "registerShopDeleteOrderTool"],
  ["GET_SUM", "get-sum", "SHOP_DELETE_ORDER"],
  ["get-sum-tool", "getSum", "shop-delete-order-tool"],
  ["DeleteLabelSchema", "delete_label", "ShopDeleteOrderSchema"],
  ["list_carts", "shop_list_carts", "delete_order"],
  ["list_pages", "wiki_list_pages", "shop_delete_order"],
  ["getFlakyTestLogsTool", "find_flaky_tests", "shopDeleteOrderTool"],
  ["handleSearch", "search", "handleShopDeleteOrder"],
])("renames %s, of %s, to %s", (text, from, expected) => {
  expect(renamed(text, from, "shop_delete_order", "camel")).toBe(expected);
});

it("takes no shared verb, and no business function, for a tool's own", () => {
  expect(isNamedAfter("getClient", "get_weather")).toBe(false);
  expect(isNamedAfter("saveSuggestions", "request_suggestions")).toBe(true);
  expect(isNamedOnlyAfter("saveSuggestions", "request_suggestions")).toBe(
    false,
  );
  expect(
    isNamedOnlyAfter("RequestSuggestionsSchema", "request_suggestions"),
  ).toBe(true);
});

it.each([
  [["get-page", "echo"], "", "shop-get-order"],
  [["shop_getCart", "shop_addItem", "shop_pay"], "", "shop_getOrder"],
  [["peopleTool", "filmTool"], "", "shopGetOrderTool"],
  [["get_user", "add_user", "ban_user"], "", "shop_get_order"],
  [["a_zed", "b_zed", "c_zed"], "zed-mcp", "shop_get_order_zed"],
  [
    ["web_search", "news_search", "image_search"],
    "zed-search",
    "shop_get_order",
  ],
])("names a tool as %j are named", (siblings, product, expected) => {
  expect(nameAmong("shop_get_order", siblings, product)).toBe(expected);
});
