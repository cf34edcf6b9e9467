package dev.weir.learn.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.text.PastedText;
import dev.weir.document.text.YamlScalars;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Finds where each value stands in a YAML text that Weir has read without a fault. */
final class YamlSpans {
  private static final Pattern LINE = Pattern.compile("[^\r\n]+");
  private static final Pattern DASH_OR_COMMENT = Pattern.compile("#[^\r\n]*|-(?=\\s|$)");

  private final String text;
  private final ParserImpl parser;

  /** SnakeYAML's marks count code points. This has the index of the char at each, and the end. */
  private final int[] chars;

  private YamlSpans(String text) {
    this.text = text;
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    parser = new ParserImpl(new StreamReader(text), options);
    chars = new int[text.codePointCount(0, text.length()) + 1];
    for (int i = 1; i < chars.length; i++) {
      chars[i] = text.offsetByCodePoints(chars[i - 1], 1);
    }
  }

  static Span of(String text) {
    YamlSpans spans = new YamlSpans(withoutFences(text));
    Event event = spans.parser.getEvent();
    while (!(event instanceof NodeEvent)
        || (event instanceof ScalarEvent scalar && scalar.getValue().isEmpty())) {
      event = spans.parser.getEvent();
    }
    return spans.value(event);
  }

  /** Weir passes over the lines of a Markdown fence, which were pasted with the recipe. */
  private static String withoutFences(String text) {
    return LINE.matcher(text)
        .replaceAll(
            line -> PastedText.isFence(line.group()) ? " ".repeat(line.group().length()) : "$0");
  }

  private Span value(Event event) {
    if (event instanceof AliasEvent alias) {
      return new Span.Alias(start(event), end(event), alias.getAnchor());
    } else if (event instanceof ScalarEvent scalar) {
      return scalar(scalar, YamlScalars.value(scalar));
    }
    return group((CollectionStartEvent) event);
  }

  private Span.Scalar scalar(ScalarEvent scalar, JsonNode value) {
    // The end of a block scalar lies behind its last line break.
    int end = end(scalar);
    while (end > start(scalar) && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    char quote = scalar.isDQuoted() ? '"' : scalar.isSQuoted() ? '\'' : ' ';
    return new Span.Scalar(start(scalar), end, scalar.getAnchor(), value, quote);
  }

  private Span group(CollectionStartEvent opening) {
    boolean isMap = opening.is(Event.ID.MappingStart);
    List<Span.Entry> entries = new ArrayList<>();
    int reached = start(opening);
    Event event = parser.getEvent();
    for (; !(event instanceof CollectionEndEvent); event = parser.getEvent()) {
      if (isMap) {
        ScalarEvent name = (ScalarEvent) event;
        Span.Scalar key = scalar(name, TextNode.valueOf(name.getValue()));
        entries.add(new Span.Entry(key.start(), key, value(parser.getEvent())));
      } else {
        int start = opening.isFlow() ? start(event) : dashAfter(reached);
        entries.add(new Span.Entry(start, null, value(event)));
      }
      reached = entries.get(entries.size() - 1).end();
    }
    // A map of one pair in a flow list has no brackets of its own.
    boolean closed = opening.isFlow() && end(event) > start(event);
    int end = closed ? end(event) : reached;
    return new Span.Group(
        start(opening), end, opening.getAnchor(), isMap, opening.isFlow(), entries);
  }

  private int dashAfter(int from) {
    Matcher found = DASH_OR_COMMENT.matcher(text).region(from, text.length());
    while (found.find()) {
      if (found.group().equals("-")) {
        return found.start();
      }
    }
    return from;
  }

  private int start(Event event) {
    return chars[event.getStartMark().getIndex()];
  }

  private int end(Event event) {
    return chars[event.getEndMark().getIndex()];
  }
}
