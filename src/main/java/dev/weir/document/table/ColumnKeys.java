package dev.weir.document.table;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Gives each column of a table a key of its own. */
public final class ColumnKeys {
  /** Every row repeats its keys. */
  public static final int LONGEST_HEADER = 1000;

  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> copies = new HashMap<>();

  /** A column with no header has its number, and a name that is taken gets one. */
  public String of(int column, String header) {
    String name = header.isEmpty() ? Integer.toString(column + 1) : header;
    String key = name;
    while (!taken.add(key)) {
      key = name + " " + (copies.merge(name, 1, Integer::sum) + 1);
    }
    return key;
  }
}
