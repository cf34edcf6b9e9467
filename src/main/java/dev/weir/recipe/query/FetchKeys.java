package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.text.Charsets;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.recipe.link.FollowTarget;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.query.QueryCompiler.Level;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.Reads;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rules of the keys that say how a page is loaded, and which pages come after it. See {@link
 * QueryKey}.
 */
final class FetchKeys {
  private static final String NEEDS_PAGE =
      " needs a whole page, but here the current node is a match; move it to the top of the query or of a follow";
  private static final String NEEDS_TOP =
      " holds for a whole page; move it to the top of the query or of a follow";
  private static final String NEEDS_FOLLOW =
      " belongs beside follow; add a follow, or move it to the event";

  private FetchKeys() {}

  static void charset(KeyValue value, NodeBuilder node) {
    value.require(node.location.level() == Level.TOP, "charset" + NEEDS_TOP);
    value.require(
        Charsets.named(value.text()) != null,
        "unknown charset; write a label such as utf-8, windows-1251 or shift_jis");
    node.charset = value.text().strip();
  }

  static void entry(KeyValue value, NodeBuilder node) {
    value.require(node.location.level() == Level.TOP, "entry" + NEEDS_TOP);
    node.entry = value.text();
  }

  static void accept(KeyValue value, NodeBuilder node) {
    value.require(node.location.level() == Level.TOP, "accept" + NEEDS_TOP);
    List<JsonNode> statuses = Json.oneOrMany(value.json());
    value.require(
        statuses.stream()
            .allMatch(status -> status.isInt() && status.asInt() >= 200 && status.asInt() <= 599),
        "takes statuses from 200 to 599, as in [404, 410]");
    node.accept = statuses.stream().map(JsonNode::asInt).collect(Collectors.toUnmodifiableSet());
  }

  static void render(KeyValue value, NodeBuilder node) {
    value.require(node.location.level() == Level.TOP, "render" + NEEDS_TOP);
    node.render = Render.parse(value.json(), value.place());
  }

  static void blockedIf(KeyValue value, NodeBuilder node) {
    value.require(node.location.level() == Level.TOP, "blockedIf" + NEEDS_TOP);
    node.blockedIf =
        node.compiler.compile(
            value.json(), node.location.into("blockedIf", Role.TEST, Level.PAGE, Json.object()));
  }

  static void url(KeyValue value, NodeBuilder node) {
    value.require(value.standsBeside(QueryKey.FOLLOW), "url" + NEEDS_FOLLOW);
    value.require(
        !value.text().matches("(?is)(?!https?:)[a-z][a-z\\d+.-]*:.*"),
        "must be an http or https URL, or relative to the page");
    node.url = value.text();
  }

  static void request(KeyValue value, NodeBuilder node) {
    value.require(value.standsBeside(QueryKey.FOLLOW), "request" + NEEDS_FOLLOW);
    Request.parse(value.json(), value.place());
    node.request = value.json();
  }

  static void submit(KeyValue value, NodeBuilder node) {
    value.require(
        value.standsBeside(QueryKey.FOLLOW) || node.location.role() == Role.FORM,
        "submit belongs beside follow, or directly inside next and without param");
    value.require(
        node.css != null || node.xpath != null,
        "there is no form to send; select it or its button with css or xpath");
    List.of(QueryKey.URL, QueryKey.REQUEST, QueryKey.ATTR, QueryKey.JSONPATH, QueryKey.REGEX)
        .forEach(other -> value.conflictsWith(other, "the form decides where and how it is sent"));
    value
        .object()
        .forEachEntry(
            (name, given) ->
                value.require(
                    Json.oneOrMany(given).stream()
                        .allMatch(one -> one.isValueNode() && !one.isNull()),
                    "'%s' must be a string, a number, true, false or a list of them. In YAML, quote a value that starts with # or {"
                        .formatted(UserObject.shorten(name))));
    node.submit = value.object();
  }

  static void only(KeyValue value, NodeBuilder node) {
    requireLinks(value, node);
    node.filter = new LinkFilter(value.patterns(), List.of());
  }

  static void except(KeyValue value, NodeBuilder node) {
    requireLinks(value, node);
    node.filter = new LinkFilter(node.filter.only(), value.patterns());
  }

  static void follow(KeyValue value, NodeBuilder node) {
    value.conflictsWith(
        QueryKey.FIELDS, "put the fields inside the follow, or the follow inside one field");
    value.require(
        !node.matchesPage()
            || node.count != QueryNode.Count.FIRST
            || node.url != null
            || value.standsBeside(QueryKey.REGEX),
        "there is no link to follow; select one with css, xpath or jsonpath, or give a url");
    node.as = NodeOutput.As.LINK;
    Role role = node.count == QueryNode.Count.ALL ? Role.VALUE : node.location.role();
    JsonNode query = value.json();
    JsonNode test = node.pageKeys().get("blockedIf");
    query = test == null ? query : Inheritance.blockedIf(query, test);
    // The followed page gives the result by itself, so it must do the check.
    if (node.required == QueryNode.Required.YES
        && role == Role.RESULT
        && !Inheritance.fansOut(query)) {
      query = Inheritance.required(query);
    }
    QueryNode page =
        node.compiler.compile(query, node.location.into("follow", role, Level.TOP, Json.object()));
    node.output =
        new NodeOutput.Follow(
            page,
            query.toString(),
            new FollowTarget(node.value()::textIn, node.url, node.request, node.submit));
  }

  static void next(KeyValue value, NodeBuilder node) {
    value.require(node.location.onPage(), "next" + NEEDS_PAGE);
    value.require(
        node.count != QueryNode.Count.FIRST, "next needs all: true or each: true beside it");
    JsonNode next = value.json();
    Role role = next.has("param") ? Role.CURSOR : next.has("submit") ? Role.FORM : Role.LINKS;
    QueryNode selector =
        node.compiler.compile(next, node.location.into("next", role, Level.PAGE, node.pageKeys()));
    boolean counts =
        role == Role.CURSOR
            && next.properties().stream()
                .allMatch(key -> Set.of("param", "step", "depth").contains(key.getKey()));
    value.require(
        counts || !next.has("step"), "step counts a param up, so it takes no selector beside it");
    value.require(
        counts || selector.isList() || !selector.selection().isSelf() || next.has("regex"),
        "selects nothing; give css, xpath or jsonpath, or param alone to count pages");
    value.require(
        !next.has("depth")
            || node.count != QueryNode.Count.EACH
            || !(node.output instanceof NodeOutput.Follow follow)
            || follow
                .part()
                .onAllPages()
                .noneMatch(
                    inner ->
                        inner.count() == QueryNode.Count.EACH
                            && inner.next() != null
                            && inner.next().depth() != Pager.ANY_DEPTH),
        "has a depth, and so has a crawl inside its follow, whose shortest ways it would cut across; keep one depth");
    if (counts) {
      node.reads.add(Reads.MATCH); // A page that repeats the matches of another ends the list.
    }
    node.next =
        new Pager(
            next.path("param").textValue(),
            counts ? null : selector,
            role == Role.FORM ? (ObjectNode) next.get("submit") : null,
            node.standaloneText(),
            next.has("step") ? next.get("step").asLong() : null,
            next.path("depth").asInt(Pager.ANY_DEPTH));
  }

  /** The {@link #next} around it reads the name. */
  static void param(KeyValue value, NodeBuilder node) {
    value.require(
        !value.text().isEmpty() && node.location.role() == Role.CURSOR,
        "param cannot be one of several choices; make it the whole of next");
  }

  /** The {@link #next} around it reads the number, and so for {@link #depth}. */
  static void step(KeyValue value, NodeBuilder node) {
    value.require(value.standsBeside(QueryKey.PARAM), "step belongs beside param");
    value.require(
        value.json().isInt() && value.json().asInt() >= 1, "must be a whole number, 1 or more");
  }

  static void depth(KeyValue value, NodeBuilder node) {
    value.require(
        node.location.path().endsWith("next"),
        "depth cannot be one of several choices; join them in one selector, directly inside next");
    value.require(
        value.json().isInt() && value.json().asInt() >= 0, "must be a whole number, 0 or more");
  }

  private static void requireLinks(KeyValue value, NodeBuilder node) {
    value.require(
        value.standsBeside(QueryKey.FOLLOW) || node.location.role() == Role.LINKS,
        value.name()
            + " chooses among links; put it beside follow, or inside a next without param or submit");
    List.of(QueryKey.URL, QueryKey.SUBMIT)
        .forEach(
            other ->
                value.conflictsWith(
                    other, "the match has no link of its own then; choose with the selector"));
  }
}
