package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.script.ScriptVariable;
import dev.weir.document.text.Charsets;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Holds;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import dev.weir.limit.WatchedText;
import dev.weir.recipe.query.QueryCompiler.Level;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.Finder;
import dev.weir.recipe.select.JsonSelector;
import dev.weir.recipe.select.RelLinks;
import dev.weir.recipe.select.TableRows;
import dev.weir.recipe.select.xpath.XPath;
import dev.weir.recipe.value.DateReader;
import dev.weir.recipe.value.Locales;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The keys of a query. Each constant is one key's whole definition: where it may stand, how it is
 * checked, and what it does to its node. They are applied in this order, so a key sees what those
 * above it have done.
 *
 * <p>A new key needs a constant here, an entry in {@code schemas/query.schema.json} and a row in
 * {@code docs/recipes.md}. A test holds the three together.
 */
public enum QueryKey {
  XPATH(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.xpath = XPath.compile(value.text(), value.place());
    }
  },
  CSS(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.conflictsWith(XPATH, "keep one, or list them as fallbacks");
      node.css = CssSelector.compile(value.text(), value.place());
    }
  },
  MAIN(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      if (value.flag()) {
        node.findBy(value, new Finder.Main());
      }
    }
  },
  TABLE(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.findBy(value, new TableRows());
      value.conflictsWith(
          ATTR, "a row is an object of texts; select the cells with css to take an attribute");
      node.css = CssSelector.compile(value.text(), value.place());
    }
  },
  VARIABLE(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      ScriptVariable name = ScriptVariable.of(value.text());
      value.require(
          name != null,
          "must be a name, such as products or window.app.state; pick a part of its value with jsonpath");
      node.findBy(value, new Finder.Variable(Objects.requireNonNull(name)));
    }
  },
  HEADER(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(
          value.text().matches("[\\w.-]+"),
          "must be the name of a response header, such as Last-Modified");
      node.findBy(value, new Finder.Header(value.text()));
    }
  },
  RESPONSE(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(
          !node.pageKeys().path("render").equals(BooleanNode.FALSE),
          "reads what a rendered page has loaded; remove render: false");
      List<String> patterns = LinkFilter.patterns(value);
      LinkFilter filter = new LinkFilter(patterns, List.of());
      node.findBy(
          value, new Finder.Responses(String.join(", ", patterns), url -> filter.admits(url, "")));
    }
  },
  REL(In.NEXT, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.findBy(value, new RelLinks(value.text().strip()));
    }
  },
  WITHOUT(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.without = CssSelector.compile(value.text(), value.place());
    }
  },
  ATTR(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {

      node.attr = value.text();
    }
  },
  JSONPATH(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.jsonpath = JsonSelector.compile(value.text(), value.place());
    }
  },
  ALL(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      if (value.flag()) {
        value.require(node.spot.role() != Role.CURSOR, "a param takes one value; remove all");
        value.require(node.spot.role() != Role.FORM, "one form leads to the next page; remove all");
        node.count = QueryNode.Count.ALL;
      }
    }
  },
  EACH(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      if (value.flag()) {
        value.require(
            node.count != QueryNode.Count.ALL,
            "conflicts with all; keep all for one list, or each for one result per match");
        value.require(
            node.spot.role() == Role.RESULT,
            "each is not allowed inside fields, keep or all; use all: true for a list, or move each to the top");
        node.count = QueryNode.Count.EACH;
      }
    }
  },
  AS(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.conflictsWith(FIELDS, "move as into a field");
      if (!value.json().asText().equals("link")) {
        value.conflictsWith(FOLLOW, "move as inside the follow");
      }
      node.as =
          value.choice(node.as == Take.As.LINK ? List.of(Take.As.LINK) : List.of(Take.As.values()));
      if (node.as == Take.As.FILE) {
        value.require(
            node.matchesPage()
                && (node.spot.role() == Role.RESULT || node.spot.role() == Role.VALUE),
            "file saves a whole page; to save what a match links to, write follow: {as: file}");
        List.of(REGEX, WITHOUT, PARSE)
            .forEach(other -> value.conflictsWith(other, "a file is saved as it is"));
      }
    }
  },
  LOCALE(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.conflictsWith(FIELDS, "move locale into a field");
      value.require(
          node.as == Take.As.NUMBER || node.as == Take.As.DATE,
          "locale is for numbers and dates; add as: number or as: date, or remove it");
      Locales.of(value.text(), value.place());
      node.locale = value.text();
    }
  },
  FORMAT(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(node.as == Take.As.DATE, "format is for dates; add as: date, or remove it");
      try {
        node.dates = new DateReader(Locales.of(node.locale, ""), value.text());
      } catch (IllegalArgumentException e) {
        throw Fault.invalid(
            value.place(),
            "is not a pattern of java.time, such as dd/MM/yyyy HH:mm: " + e.getMessage());
      }
    }
  },
  REGEX(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.conflictsWith(FIELDS, "move regex into a field");
      value.conflictsWith(
          URL,
          "url replaces the match's link; move regex into a keep entry, and name that in the url");
      try {
        Pattern regex = Pattern.compile(value.text());
        node.changeText(
            text -> {
              Matcher found = regex.matcher(new WatchedText(text, Deadline.current()));
              return found.find() ? found.group(Math.min(1, found.groupCount())) : null;
            });
      } catch (PatternSyntaxException e) {
        throw Fault.invalid(
            value.place(),
            "'%s' is not a regular expression: %s"
                .formatted(UserObject.shorten(e.getPattern()), e.getDescription()));
      }
    }
  },
  PARSE(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      PageFormat format =
          value.choice(List.of(PageFormat.HTML, PageFormat.XML, PageFormat.JSON, PageFormat.TEXT));
      node.parse =
          new Parse(
              format,
              node.spot.onPage(),
              value.standsBeside(FIELDS) || node.as == Take.As.MARKDOWN);
    }
  },
  CHARSET(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(node.spot.level() == Level.TOP, "charset" + NEEDS_TOP);
      value.require(
          Charsets.named(value.text()) != null,
          "unknown charset; write a label such as utf-8, windows-1251 or shift_jis");
      node.charset = value.text().strip();
    }
  },
  ACCEPT(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(node.spot.level() == Level.TOP, "accept" + NEEDS_TOP);
      List<JsonNode> statuses =
          value.json().isArray() ? value.json().valueStream().toList() : List.of(value.json());
      value.require(
          statuses.stream()
              .allMatch(status -> status.isInt() && status.asInt() >= 200 && status.asInt() <= 599),
          "takes statuses from 200 to 599, as in [404, 410]");
      node.accept = statuses.stream().map(JsonNode::asInt).collect(Collectors.toUnmodifiableSet());
    }
  },
  RENDER(In.QUERY, Holds.ACTIONS) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(node.spot.level() == Level.TOP, "render" + NEEDS_TOP);
      node.render = Render.parse(value.json(), value.place());
    }
  },
  BLOCKED_IF(In.QUERY, Holds.QUERY) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(node.spot.level() == Level.TOP, "blockedIf" + NEEDS_TOP);
      node.blockedIf =
          node.compiler.compile(
              value.json(), node.spot.into("blockedIf", Role.TEST, Level.PAGE, Json.object()));
    }
  },
  REQUIRED(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.required = value.flag() ? QueryNode.Required.YES : QueryNode.Required.NO;
    }
  },
  KEEP(In.QUERY, Holds.NAMED_QUERIES) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      node.keep = node.children(value);
    }
  },
  FIELDS(In.QUERY, Holds.NAMED_QUERIES) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(!value.object().isEmpty(), "is empty; name at least one field");
      node.take = new Take.Fields(node.children(value));
    }
  },
  URL(In.QUERY, Holds.URL) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(value.standsBeside(FOLLOW), "url" + NEEDS_FOLLOW);
      value.require(
          !value.text().matches("(?is)(?!https?:)[a-z][a-z\\d+.-]*:.*"),
          "must be an http or https URL, or relative to the page");
      node.url = value.text();
    }
  },
  REQUEST(In.QUERY, Holds.REQUEST) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(value.standsBeside(FOLLOW), "request" + NEEDS_FOLLOW);
      Request.parse(value.json(), value.place());
      node.request = value.json();
    }
  },
  SUBMIT(In.BOTH, Holds.FORM_VALUES) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(
          value.standsBeside(FOLLOW) || node.spot.role() == Role.FORM,
          "submit belongs beside follow, or directly inside next and without param");
      value.require(
          node.css != null || node.xpath != null,
          "there is no form to send; select it or its button with css or xpath");
      List.of(URL, REQUEST, ATTR, JSONPATH, REGEX)
          .forEach(
              other -> value.conflictsWith(other, "the form decides where and how it is sent"));
      value
          .object()
          .forEachEntry(
              (name, given) ->
                  value.require(
                      (given.isArray() ? given.valueStream() : Stream.of(given))
                          .allMatch(one -> one.isValueNode() && !one.isNull()),
                      "'"
                          + UserObject.shorten(name)
                          + "' must be a string, a number, true, false or a list of them. In YAML, quote a value that starts with # or {"));
      node.submit = value.object();
    }
  },
  ONLY(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      requireLinks(value, node);
      node.filter = new LinkFilter(LinkFilter.patterns(value), List.of());
    }
  },
  EXCEPT(In.BOTH, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      requireLinks(value, node);
      node.filter = new LinkFilter(node.filter.only(), LinkFilter.patterns(value));
    }
  },
  FOLLOW(In.QUERY, Holds.QUERY) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.conflictsWith(
          FIELDS, "put the fields inside the follow, or the follow inside one field");
      value.require(
          !node.matchesPage()
              || node.count != QueryNode.Count.FIRST
              || node.url != null
              || value.standsBeside(REGEX),
          "there is no link to follow; select one with css, xpath or jsonpath, or give a url");
      node.as = Take.As.LINK;
      Role role = node.count == QueryNode.Count.ALL ? Role.VALUE : node.spot.role();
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
          node.compiler.compile(query, node.spot.into("follow", role, Level.TOP, Json.object()));
      node.take =
          new Take.Follow(
              page,
              query.toString(),
              new FollowTarget(node.value(), node.url, node.request, node.submit));
    }
  },
  NEXT(In.QUERY, Holds.QUERY) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(node.spot.onPage(), "next" + NEEDS_PAGE);
      value.require(
          node.count != QueryNode.Count.FIRST, "next needs all: true or each: true beside it");
      JsonNode next = value.json();
      Role role = next.has("param") ? Role.CURSOR : next.has("submit") ? Role.FORM : Role.LINKS;
      QueryNode finder =
          node.compiler.compile(next, node.spot.into("next", role, Level.PAGE, node.pageKeys()));
      boolean counts =
          role == Role.CURSOR
              && next.properties().stream()
                  .allMatch(key -> Set.of("param", "step", "depth").contains(key.getKey()));
      value.require(
          counts || !next.has("step"), "step counts a param up, so it takes no selector beside it");
      value.require(
          counts || finder.isList() || !finder.selection().isSelf() || next.has("regex"),
          "selects nothing; give css, xpath or jsonpath, or param alone to count pages");
      value.require(
          !next.has("depth")
              || node.count != QueryNode.Count.EACH
              || !(node.take instanceof Take.Follow follow)
              || LateKeep.within(follow.part())
                  .noneMatch(
                      inner ->
                          inner.count() == QueryNode.Count.EACH
                              && inner.next() != null
                              && inner.next().depth() != Pager.ANY_DEPTH),
          "has a depth, and so has a crawl inside its follow, whose shortest ways it would cut across; keep one depth");
      node.next =
          new Pager(
              next.path("param").textValue(),
              counts ? null : finder,
              role == Role.FORM ? (ObjectNode) next.get("submit") : null,
              node.standaloneText(),
              next.has("step") ? next.get("step").asLong() : null,
              next.path("depth").asInt(Pager.ANY_DEPTH));
    }
  },
  /** The {@link #NEXT} around it reads the name. */
  PARAM(In.NEXT, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(
          !value.text().isEmpty() && node.spot.role() == Role.CURSOR,
          "param cannot be one of several choices; make it the whole of next");
    }
  },
  /** The {@link #NEXT} around it reads the number, and so for {@link #DEPTH}. */
  STEP(In.NEXT, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(value.standsBeside(PARAM), "step belongs beside param");
      value.require(
          value.json().isInt() && value.json().asInt() >= 1, "must be a whole number, 1 or more");
    }
  },
  DEPTH(In.NEXT, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.require(
          node.spot.path().endsWith("next"),
          "depth cannot be one of several choices; join them in one selector, directly inside next");
      value.require(
          value.json().isInt() && value.json().asInt() >= 0, "must be a whole number, 0 or more");
    }
  };

  private static final String NEEDS_PAGE =
      " needs a whole page, but here the current node is a match; move it to the top of the query or of a follow";
  private static final String NEEDS_TOP =
      " holds for a whole page; move it to the top of the query or of a follow";
  private static final String NEEDS_FOLLOW =
      " belongs beside follow; add a follow, or move it to the event";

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
  private final Holds holds;

  QueryKey(In in, Holds holds) {
    this.in = in;
    this.holds = holds;
  }

  /**
   * Checks the key's value and its neighbours, and changes the node. Throws a {@link Fault} for a
   * mistake.
   */
  abstract void apply(KeyValue value, NodeBuilder node);

  private static void requireLinks(KeyValue value, NodeBuilder node) {
    value.require(
        value.standsBeside(FOLLOW) || node.spot.role() == Role.LINKS,
        value.name()
            + " chooses among links; put it beside follow, or inside a next without param or submit");
    List.of(URL, SUBMIT)
        .forEach(
            other ->
                value.conflictsWith(
                    other, "the match has no link of its own then; choose with the selector"));
  }

  /** The name that users write. */
  public String json() {
    return json;
  }

  public Holds holds() {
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
