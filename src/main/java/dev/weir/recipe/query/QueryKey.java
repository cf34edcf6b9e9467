package dev.weir.recipe.query;

import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import dev.weir.event.ValueKind;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.Reads;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The keys of a query: where each may stand, what it holds, what it reads of the page, and its
 * rule. The rule checks the key's value and its neighbours, and changes the node or throws a {@link
 * Fault}. Rules run in this order, so each sees what those above it have done.
 *
 * <p>A key gets the whole page unless it declares less. Where that depends on its value, the key
 * declares the least here, and its rule adds to {@link NodeBuilder#reads}. Selectors and finders
 * speak for themselves.
 *
 * <p>A new key needs a constant here, an entry in {@code schemas/query.schema.json} and a row in
 * {@code docs/recipes.md}. A test holds the three together.
 */
public enum QueryKey {
  XPATH(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::xpath),
  CSS(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::css),
  MAIN(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::main),
  TABLE(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::table),
  VARIABLE(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::variable),
  ITEM(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::item),
  APP_DATA(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::appData),
  HEADER(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::header),
  RESPONSE(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::response),
  REL(In.NEXT, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::rel),
  WITHOUT(In.QUERY, ValueKind.PLAIN, Reads.LATER_MATCHES, SelectorKeys::without),
  ATTR(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::attr),
  JSONPATH(In.BOTH, ValueKind.PLAIN, Reads.LATER_MATCHES, SelectorKeys::jsonpath),
  ALL(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::all),
  EACH(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, SelectorKeys::each),
  AS(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::as),
  LOCALE(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::locale),
  FORMAT(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::format),
  ZONE(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::zone),
  REGEX(In.BOTH, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::regex),
  PARSE(In.QUERY, ValueKind.PLAIN, Reads.CURRENT_NODE, ValueKeys::parse),
  SHEET(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::sheet),
  ENTRY(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, FetchKeys::entry),
  CHARSET(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, FetchKeys::charset),
  ACCEPT(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, FetchKeys::accept),
  RENDER(In.QUERY, ValueKind.ACTIONS, Reads.NOTHING, FetchKeys::render),
  BLOCKED_IF(In.QUERY, ValueKind.QUERY, Reads.NOTHING, FetchKeys::blockedIf),
  REQUIRED(In.QUERY, ValueKind.PLAIN, Reads.NOTHING, ValueKeys::required),
  KEEP(In.QUERY, ValueKind.NAMED_QUERIES, Reads.NOTHING, ValueKeys::keep),
  FIELDS(In.QUERY, ValueKind.NAMED_QUERIES, Reads.NOTHING, ValueKeys::fields),
  URL(In.QUERY, ValueKind.URL, Reads.NOTHING, FetchKeys::url),
  REQUEST(In.QUERY, ValueKind.REQUEST, Reads.NOTHING, FetchKeys::request),
  SUBMIT(In.BOTH, ValueKind.FORM_VALUES, FetchKeys::submit),
  ONLY(In.BOTH, ValueKind.PLAIN, Reads.LATER_MATCHES, FetchKeys::only),
  EXCEPT(In.BOTH, ValueKind.PLAIN, Reads.LATER_MATCHES, FetchKeys::except),
  FOLLOW(In.QUERY, ValueKind.QUERY, Reads.BASE_URL, FetchKeys::follow),
  NEXT(In.QUERY, ValueKind.QUERY, Reads.NOTHING, FetchKeys::next),
  PARAM(In.NEXT, ValueKind.PLAIN, Reads.NOTHING, FetchKeys::param),
  STEP(In.NEXT, ValueKind.PLAIN, Reads.NOTHING, FetchKeys::step),
  DEPTH(In.NEXT, ValueKind.PLAIN, Reads.NOTHING, FetchKeys::depth);

  /**
   * Where a key may stand: in an ordinary query, in the query of a {@code next}, or in both. A
   * {@code blockedIf} takes the last kind.
   */
  private enum In {
    QUERY,
    NEXT,
    BOTH
  }

  private final String json = UserObject.camelCase(name());
  private final In in;
  private final ValueKind holds;
  private final Reads reads;

  @SuppressWarnings("ImmutableEnumChecker") // The rules are static methods.
  private final BiConsumer<KeyValue, NodeBuilder> rule;

  QueryKey(In in, ValueKind holds, BiConsumer<KeyValue, NodeBuilder> rule) {
    this(in, holds, Reads.ANYTHING, rule);
  }

  QueryKey(In in, ValueKind holds, Reads reads, BiConsumer<KeyValue, NodeBuilder> rule) {
    this.in = in;
    this.holds = holds;
    this.reads = reads;
    this.rule = rule;
  }

  void apply(KeyValue value, NodeBuilder node) {
    node.reads.add(reads);
    rule.accept(value, node);
  }

  /** The name that users write. */
  public String json() {
    return json;
  }

  public ValueKind holds() {
    return holds;
  }

  /** The names of the keys of an ordinary query, or of those of a {@code next}. */
  public static List<String> names(boolean inNext) {
    return names(inNext ? Role.LINKS : Role.RESULT);
  }

  static List<String> names(Role role) {
    return Stream.of(values())
        .filter(
            key ->
                switch (role) {
                  case RESULT, VALUE -> key.in != In.NEXT;
                  case LINKS, CURSOR, FORM -> key.in != In.QUERY;
                  case TEST -> key.in == In.BOTH && key != SUBMIT && key != ONLY && key != EXCEPT;
                })
        .map(QueryKey::json)
        .toList();
  }
}
