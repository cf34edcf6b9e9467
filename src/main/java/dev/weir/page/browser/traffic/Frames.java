package dev.weir.page.browser.traffic;

import dev.weir.url.Url;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows whose document each frame of a tab holds, and so who makes a request. A document's first
 * requests can be reported before the document is, so a frame has two owners for that moment. For
 * the tab's thread alone.
 */
final class Frames {
  private final Map<String, Url> shown = new HashMap<>();
  private final Map<String, Url> coming = new HashMap<>();

  /** Of every frame that has ever been there, since a blank frame may be any other's work. */
  private final Set<Url> all = new HashSet<>();

  private String main = "";

  void expect(String frame, Url document) {
    coming.put(frame, root(document));
    all.add(root(document));
  }

  void expectNothing(String frame) {
    coming.remove(frame);
  }

  void navigated(String frame, @Nullable Url document, boolean isMain) {
    coming.remove(frame);
    main = isMain ? frame : main;
    if (document == null || document.isFile()) {
      shown.remove(frame);
    } else {
      shown.put(frame, root(document));
    }
  }

  /** The origins that may be behind a request of this frame, the page's own among them. */
  Set<Url> owners(String frame) {
    return !shown.containsKey(frame)
        ? Set.copyOf(all)
        : Stream.of(shown.get(frame), coming.get(frame), shown.get(main))
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
  }

  private static Url root(Url document) {
    return Objects.requireNonNull(document.withoutCredentials().resolve("/"));
  }
}
