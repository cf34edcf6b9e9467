package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.weir.document.script.ScriptVariable;
import dev.weir.event.Json;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.EmbeddedData;
import dev.weir.recipe.select.Finder;
import dev.weir.recipe.select.JsonSelector;
import dev.weir.recipe.select.RelLinks;
import dev.weir.recipe.select.TableRows;
import dev.weir.recipe.select.xpath.XPath;
import java.util.List;
import java.util.Objects;

/** The rules of the keys that choose the matches. See {@link QueryKey}. */
final class SelectorKeys {
  private SelectorKeys() {}

  static void xpath(KeyValue value, NodeBuilder node) {
    node.xpath = XPath.compile(value.text(), value.place());
  }

  static void css(KeyValue value, NodeBuilder node) {
    value.conflictsWith(QueryKey.XPATH, "keep one, or list them as fallbacks");
    node.css = CssSelector.compile(value.text(), value.place());
  }

  static void main(KeyValue value, NodeBuilder node) {
    if (value.flag()) {
      node.findBy(value, new Finder.Main());
    }
  }

  static void table(KeyValue value, NodeBuilder node) {
    node.findBy(value, new TableRows());
    value.conflictsWith(
        QueryKey.ATTR,
        "a row is an object of texts; select the cells with css to take an attribute");
    node.css = CssSelector.compile(value.text(), value.place());
  }

  static void variable(KeyValue value, NodeBuilder node) {
    ScriptVariable name = ScriptVariable.of(value.text());
    value.require(
        name != null,
        "must be a name, such as products or window.app.state; pick a part of its value with jsonpath");
    node.findBy(value, new Finder.Variable(Objects.requireNonNull(name)));
  }

  static void item(KeyValue value, NodeBuilder node) {
    List<JsonNode> types = Json.oneOrMany(value.json());
    value.require(
        !types.isEmpty()
            && types.stream()
                .allMatch(type -> type.isTextual() && type.asText().matches("\\S{1,200}")),
        "must be a type of schema.org, such as Product, or a list of them");
    node.findBy(value, new EmbeddedData.Items(types.stream().map(JsonNode::asText).toList()));
  }

  static void appData(KeyValue value, NodeBuilder node) {
    if (value.flag()) {
      node.findBy(value, new EmbeddedData.App());
    }
  }

  static void header(KeyValue value, NodeBuilder node) {
    value.require(
        value.text().matches("[\\w.-]+"),
        "must be the name of a response header, such as Last-Modified");
    node.findBy(value, new Finder.Header(value.text()));
  }

  static void response(KeyValue value, NodeBuilder node) {
    value.require(
        !node.pageKeys().path("render").equals(BooleanNode.FALSE),
        "reads what a rendered page has loaded; remove render: false");
    List<String> patterns = value.patterns();
    LinkFilter filter = new LinkFilter(patterns, List.of());
    node.findBy(
        value, new Finder.Responses(String.join(", ", patterns), url -> filter.admits(url, "")));
  }

  static void rel(KeyValue value, NodeBuilder node) {
    node.findBy(value, new RelLinks(value.text().strip()));
  }

  static void without(KeyValue value, NodeBuilder node) {
    node.without = CssSelector.compile(value.text(), value.place());
  }

  static void attr(KeyValue value, NodeBuilder node) {
    node.attr = value.text();
  }

  static void jsonpath(KeyValue value, NodeBuilder node) {
    node.jsonpath = JsonSelector.compile(value.text(), value.place());
  }

  static void all(KeyValue value, NodeBuilder node) {
    if (value.flag()) {
      value.require(node.location.role() != Role.CURSOR, "a param takes one value; remove all");
      value.require(
          node.location.role() != Role.FORM, "one form leads to the next page; remove all");
      node.count = QueryNode.Count.ALL;
    }
  }

  static void each(KeyValue value, NodeBuilder node) {
    if (value.flag()) {
      value.require(
          node.count != QueryNode.Count.ALL,
          "conflicts with all; keep all for one list, or each for one result per match");
      value.require(
          node.location.role() == Role.RESULT,
          "each is not allowed inside fields, keep or all; use all: true for a list, or move each to the top");
      node.count = QueryNode.Count.EACH;
    }
  }
}
