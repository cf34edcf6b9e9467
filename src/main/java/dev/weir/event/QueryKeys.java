package dev.weir.event;

import java.util.List;

/** The keys of a query. One that can hold a secret also needs a rule in {@link Secrets}. */
public final class QueryKeys {
  public static final List<String> PART =
      List.of(
          "xpath",
          "css",
          "attr",
          "jsonpath",
          "all",
          "each",
          "as",
          "locale",
          "regex",
          "fields",
          "follow",
          "url",
          "request",
          "keep",
          "next",
          "parse");

  /** Those that {@code next} may have. */
  public static final List<String> NEXT =
      List.of("xpath", "css", "attr", "jsonpath", "all", "as", "regex", "param");

  private QueryKeys() {}
}
