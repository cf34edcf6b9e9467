package dev.weir.learn.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.likeness.OldValue;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Finds the old records of a list among its new items, by the texts and links that they hold. */
public final class Survivors {
  /** Longer texts are not compared. */
  public static final int LONGEST_TEXT = 300;

  private static final int MOST_NODES = 400;

  /** One short word, or two numbers, are the least by which to know a record. */
  private static final int LEAST_WEIGHT = 3;

  private final List<Trace> records;
  private final List<Set<String>> keys;

  /** For each text, the number of records that hold it. */
  private final Map<String, Integer> holders = new HashMap<>();

  /** The records come oldest first. */
  public Survivors(List<Trace> old) {
    records = old;
    keys = records.stream().map(record -> keys(record.content())).toList();
    keys.forEach(own -> own.forEach(key -> holders.merge(key, 1, Integer::sum)));
  }

  /** Whether the text belongs to an old record, and is no wording that most of them share. */
  public boolean isTelling(String text) {
    return text.length() <= LONGEST_TEXT && isTellingKey(key(text));
  }

  /** The telling texts of the old records that a new item holds, in a form that only compares. */
  public Set<String> textsIn(Match item) {
    return keys(item).stream().filter(this::isTellingKey).collect(Collectors.toSet());
  }

  private boolean isTellingKey(String key) {
    int count = holders.getOrDefault(key, 0);
    return count > 0 && count <= Math.max(2, records.size() / 2) && key.length() > 1;
  }

  /** For the index of each item that is an old record, the fullest and latest trace of it. */
  public Map<Integer, Trace> among(List<Match> items) {
    Map<String, List<Integer>> places = new HashMap<>();
    for (int i = 0; i < items.size() && !records.isEmpty(); i++) {
      for (String key : keys(items.get(i))) {
        places.computeIfAbsent(key, absent -> new ArrayList<>()).add(i);
      }
    }
    Map<Integer, Trace> found = new HashMap<>();
    Map<Integer, Integer> best = new HashMap<>();
    for (int record = 0; record < records.size(); record++) {
      Map<Integer, Integer> votes = new HashMap<>();
      int telling = 0;
      for (String key : keys.get(record)) {
        Deadline.current().tick();
        List<Integer> at = places.getOrDefault(key, List.of());
        telling += at.size() > 1 ? 0 : weight(key);
        if (at.size() == 1) {
          votes.merge(at.get(0), weight(key), Integer::sum);
        }
      }
      Map.Entry<Integer, Integer> top =
          votes.entrySet().stream().max(Map.Entry.comparingByValue()).orElse(Map.entry(0, 0));
      int rank = top.getValue() * MOST_NODES + keys.get(record).size();
      if (top.getValue() >= Math.max(keys.get(record).size() == 1 ? 1 : LEAST_WEIGHT, telling / 4.0)
          && rank >= best.getOrDefault(top.getKey(), 0)) {
        best.put(top.getKey(), rank);
        found.put(top.getKey(), records.get(record));
      }
    }
    return found;
  }

  /** Prices and dates repeat by chance far more often than names do. */
  static int weight(String key) {
    return key.chars().anyMatch(Character::isLetter)
        ? Math.min(key.length(), 20)
        : key.length() > 6 ? LEAST_WEIGHT : 2;
  }

  static Set<String> keys(Match item) {
    return texts(item).stream()
        .filter(text -> text.length() <= LONGEST_TEXT)
        .map(Survivors::key)
        .filter(key -> !key.isEmpty())
        .collect(Collectors.toSet());
  }

  static String key(String text) {
    return OldValue.key(OldValue.addressKey(text.strip()));
  }

  private static List<String> texts(Match item) {
    List<String> texts = new ArrayList<>();
    if (item instanceof Match.Value value) {
      addLeaves(value.json(), texts);
    } else if (item instanceof Match.Markup markup) {
      Node at = markup.node();
      for (int seen = 0;
          at != null && seen < MOST_NODES;
          seen++, at = Nodes.next(at, markup.node())) {
        Deadline.current().tick();
        if (at instanceof Element element) {
          Stream.of("href", "src", "title").filter(at::hasAttr).map(at::attr).forEach(texts::add);
          if (element.childNodeSize() > 1 && isSmall(element)) {
            texts.add(element.text());
          }
        } else if (Nodes.isText(at)) {
          texts.add(at.nodeValue());
        }
      }
    } else if (item instanceof Match.Attr attribute) {
      texts.add(attribute.value());
    }
    return texts;
  }

  /** Whether it is likely to be one value with some emphasis, as a name with a bold part is. */
  private static boolean isSmall(Element element) {
    return element.childNodeSize() <= 4 && element.nodeStream().limit(7).count() < 7;
  }

  private static void addLeaves(JsonNode json, List<String> texts) {
    if (json.isContainerNode()) {
      for (Iterator<JsonNode> parts = json.elements();
          parts.hasNext() && texts.size() < MOST_NODES; ) {
        Deadline.current().tick();
        addLeaves(parts.next(), texts);
      }
    } else if (!json.isNull()) {
      texts.add(json.asText());
    }
  }
}
