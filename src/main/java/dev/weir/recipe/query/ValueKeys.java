package dev.weir.recipe.query;

import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import dev.weir.limit.DeadlineText;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.Reads;
import dev.weir.recipe.value.Locales;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The rules of the keys that say what is taken from each match. See {@link QueryKey}. */
final class ValueKeys {
  private ValueKeys() {}

  static void as(KeyValue value, NodeBuilder node) {
    value.conflictsWith(QueryKey.FIELDS, "move as into a field");
    if (!value.json().asText().equals("link")) {
      value.conflictsWith(QueryKey.FOLLOW, "move as inside the follow");
    }
    node.as =
        value.choice(
            node.as == NodeOutput.As.LINK
                ? List.of(NodeOutput.As.LINK)
                : Stream.of(NodeOutput.As.values())
                    .filter(as -> as != NodeOutput.As.PLAIN)
                    .toList());
    // To a test or a cursor, false means "no". The text "false" would mean the opposite.
    if (node.as == NodeOutput.As.TEXT
        && (node.location.role() == Role.TEST || node.location.role() == Role.CURSOR)) {
      node.as = NodeOutput.As.PLAIN;
    }
    if (node.as == NodeOutput.As.FILE) {
      value.require(
          node.matchesPage()
              && (node.location.role() == Role.RESULT || node.location.role() == Role.VALUE),
          "file saves a whole page; to save what a match links to, write follow: {as: file}");
      List.of(QueryKey.REGEX, QueryKey.WITHOUT, QueryKey.PARSE, QueryKey.SHEET, QueryKey.ENTRY)
          .forEach(other -> value.conflictsWith(other, "a file is saved as it is"));
    }
    // Styles decide which figures an element shows. An attribute, JSON or a header has none.
    boolean styled = node.attr == null && node.jsonpath == null && !node.selection().ignoresBody();
    node.reads.add(
        switch (node.as) {
          case PLAIN, TEXT, EXACT, HTML, JSON, FILE -> Reads.NOTHING;
          case LINK -> Reads.BASE_URL;
          case NUMBER, INTEGER, BOOLEAN, DATE, DAY, TIMESTAMP ->
              styled ? Reads.STYLES : Reads.NOTHING;
          // The buttons of tabs and the parts of a streamed article may stand anywhere.
          case MARKDOWN -> Reads.HTML_PAGE;
        });
  }

  static void locale(KeyValue value, NodeBuilder node) {
    value.conflictsWith(QueryKey.FIELDS, "move locale into a field");
    value.require(
        node.as.isNumber() || node.as.isDate(),
        "locale is for numbers and dates; add as: number, integer, date, day or timestamp, or remove it");
    Locales.of(value.text(), value.place());
    node.locale = value.text();
  }

  static void format(KeyValue value, NodeBuilder node) {
    value.require(
        node.as.isDate(), "format is for dates; add as: date, day or timestamp, or remove it");
    node.format = value.text();
    try {
      node.dates();
    } catch (IllegalArgumentException e) {
      throw Fault.invalid(
          value.place(),
          "is not a pattern of java.time, such as dd/MM/yyyy HH:mm, nor epochSeconds or epochMillis: "
              + e.getMessage());
    }
  }

  static void zone(KeyValue value, NodeBuilder node) {
    value.require(
        node.as == NodeOutput.As.DAY || node.as == NodeOutput.As.TIMESTAMP,
        "zone is for a time with no offset; add as: timestamp or as: day, or remove it");
    try {
      node.zone = ZoneId.of(value.text());
    } catch (DateTimeException e) {
      throw Fault.invalid(
          value.place(),
          "'%s' is not a time zone; write a name such as Europe/Berlin or UTC, or an offset such as +02:00"
              .formatted(UserObject.shorten(value.text())));
    }
  }

  static void regex(KeyValue value, NodeBuilder node) {
    value.conflictsWith(QueryKey.FIELDS, "move regex into a field");
    value.conflictsWith(
        QueryKey.URL,
        "url replaces the match's link; move regex into a keep entry, and name that in the url");
    try {
      Pattern regex = Pattern.compile(value.text());
      node.changeText(
          text -> {
            Matcher found = regex.matcher(new DeadlineText(text, Deadline.current()));
            return found.find() ? found.group(Math.min(1, found.groupCount())) : null;
          });
    } catch (PatternSyntaxException e) {
      throw Fault.invalid(
          value.place(),
          "'%s' is not a regular expression: %s"
              .formatted(UserObject.shorten(e.getPattern()), e.getDescription()));
    }
  }

  static void parse(KeyValue value, NodeBuilder node) {
    PageFormat format =
        value.choice(
            Stream.of(PageFormat.values()).filter(one -> one != PageFormat.BINARY).toList());
    value.require(
        node.location.onPage() || (format != PageFormat.XLSX && format != PageFormat.PDF),
        "reads a whole file; to read what a match links to, move it inside a follow");
    node.parse =
        new Parse(
            format,
            null,
            node.location.onPage(),
            value.standsBeside(QueryKey.FIELDS) || node.as == NodeOutput.As.MARKDOWN);
  }

  static void sheet(KeyValue value, NodeBuilder node) {
    value.require(
        node.location.onPage() && (node.parse == null || node.parse.format() == PageFormat.XLSX),
        "is for a page that is a workbook; put it beside parse: xlsx, at the top of the query or of a follow");
    // YAML reads a sheet named 2024 as a number.
    node.parse =
        new Parse(
            PageFormat.XLSX,
            value.json().isNumber() ? value.json().asText() : value.text(),
            true,
            false);
  }

  static void required(KeyValue value, NodeBuilder node) {
    node.required = value.flag() ? QueryNode.Required.YES : QueryNode.Required.NO;
  }

  static void keep(KeyValue value, NodeBuilder node) {
    node.keep = node.children(value);
  }

  static void fields(KeyValue value, NodeBuilder node) {
    value.require(!value.object().isEmpty(), "is empty; name at least one field");
    node.output = new NodeOutput.Fields(node.children(value));
  }
}
