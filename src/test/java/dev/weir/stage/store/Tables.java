package dev.weir.stage.store;

import java.util.ArrayList;
import java.util.List;

/** Looks into tables. */
public final class Tables {
  private Tables() {}

  public static int size(Table table) {
    List<byte[]> keys = new ArrayList<>();
    table.scan(new byte[0], new byte[] {-1, -1}, (key, value) -> keys.add(key));
    return keys.size();
  }
}
