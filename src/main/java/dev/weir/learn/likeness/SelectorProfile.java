package dev.weir.learn.likeness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads from a selector what its match looks like. That is all that earlier results tell about the
 * old element, and all that there is to know about a JSON value.
 */
final class SelectorProfile {
  /** A quoted text that is compared with an element's text, and not with an attribute. */
  private static final Pattern LABEL =
      Pattern.compile(
          "(?:\\.|\\)|\\b(?<!@)t[hd]|\\bdt)\\s*[=,]\\s*(['\"])(.*?)\\1|:contains\\(([^)]*)\\)");

  private static final Pattern STEP =
      Pattern.compile("(?:[^\\s>+~/\\[(]++|\\[[^\\]]*+\\]?|\\([^)]*+\\)?)++");
  private static final Pattern TAG = Pattern.compile("^(?:[\\w-]+::)?([A-Za-z][\\w-]*+)(?!\\()");
  private static final Pattern NAME =
      Pattern.compile(
          "[.#]([\\p{L}_][\\p{L}\\p{N}_-]*)|=\\s*([\\p{L}][\\w-]*)\\]|['\"]([^'\"]*)['\"]");
  private static final Pattern JSON_KEY = Pattern.compile("\\.([\\p{L}_][^.\\[ =)]*)|'([^']*)'");

  private SelectorProfile() {}

  static Profile of(JsonNode query) {
    if (query.has("jsonpath")) {
      return ofJsonPath(query.get("jsonpath").asText());
    }
    String selector =
        Stream.of("css", "xpath", "table")
            .filter(query::has)
            .map(key -> query.get(key).asText())
            .findFirst()
            .orElse("");
    Matcher labels = LABEL.matcher(selector);
    Profile.Label label =
        labels.find()
            ? new Profile.Label(Words.of(lastGroup(labels.toMatchResult())), true)
            : Profile.Label.NONE;
    String attribute = query.path("attr").asText();
    List<String> steps = new ArrayList<>();
    for (MatchResult step : STEP.matcher(selector).results().toList()) {
      if (step.group().startsWith("@")) {
        attribute = step.group().substring(1);
      } else if (!step.group().startsWith("text()")) {
        steps.add(step.group());
      }
    }
    String last = steps.isEmpty() ? "" : steps.remove(steps.size() - 1);
    Matcher tag = TAG.matcher(last);
    return new Profile(
        tag.find() ? tag.group(1).toLowerCase(Locale.ROOT) : "",
        attribute,
        names(last),
        names(String.join(" ", steps)),
        label,
        null);
  }

  private static Profile ofJsonPath(String path) {
    return ofKeys(JSON_KEY.matcher(path).results().map(SelectorProfile::lastGroup).toList());
  }

  /** For a JSON value with these keys on the way to it. */
  static Profile ofKeys(List<String> keys) {
    int last = Math.max(0, keys.size() - 1);
    Set<String> own = keys.isEmpty() ? Set.of() : Words.of(keys.get(last));
    Set<String> above = Words.of(String.join(" ", keys.subList(Math.max(0, last - 2), last)));
    return new Profile(Profile.JSON, "", own, above, new Profile.Label(own, false), null);
  }

  private static Set<String> names(String steps) {
    return NAME.matcher(steps)
        .results()
        .flatMap(name -> Stream.of(lastGroup(name).split("[\\s:.]+")))
        .flatMap(name -> Words.ofName(name).stream())
        .collect(Collectors.toSet());
  }

  /** The last of the groups that took part in the match. */
  private static String lastGroup(MatchResult match) {
    int group = match.groupCount();
    while (match.group(group) == null) {
      group--;
    }
    return match.group(group);
  }
}
