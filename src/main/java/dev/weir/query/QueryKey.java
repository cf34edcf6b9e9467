package dev.weir.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.PageFormat;
import dev.weir.document.text.Charsets;
import dev.weir.event.Fault;
import dev.weir.event.Holds;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import dev.weir.limit.WatchedText;
import dev.weir.query.QueryCompiler.Level;
import dev.weir.query.QueryCompiler.Role;
import dev.weir.select.CssSelector;
import dev.weir.select.JsonSelector;
import dev.weir.select.xpath.XPath;
import dev.weir.value.NumberReader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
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
    }
  },
  LOCALE(In.QUERY, Holds.PLAIN) {
    @Override
    void apply(KeyValue value, NodeBuilder node) {
      value.conflictsWith(FIELDS, "move locale into a field");
      value.require(
          node.as == Take.As.NUMBER, "locale is for numbers; add as: number, or remove it");
      node.numbers = NumberReader.of(value.text(), value.place());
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
      value.require(node.spot.onPage(), "parse" + NEEDS_PAGE);
      node.parse =
          value.choice(List.of(PageFormat.HTML, PageFormat.XML, PageFormat.JSON, PageFormat.TEXT));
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
      boolean counts = role == Role.CURSOR && next.size() == 1;
      value.require(
          counts || finder.isList() || !finder.selection().isSelf() || next.has("regex"),
          "selects nothing; give css, xpath or jsonpath, or param alone to count pages");
      node.next =
          new Pager(
              next.path("param").textValue(),
              counts ? null : finder,
              role == Role.FORM ? (ObjectNode) next.get("submit") : null,
              node.standaloneText());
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
                  case TEST -> key.in == In.BOTH && key != SUBMIT;
                })
        .map(QueryKey::json)
        .toList();
  }
}
