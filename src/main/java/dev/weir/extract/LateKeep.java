package dev.weir.extract;

import dev.weir.event.Fault;
import dev.weir.extract.xpath.XPath;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the entries of {@code keep} that need other pages. Such an entry is filled in before its
 * result leaves, or before the {@code follow} beside it is loaded, and nothing may read it sooner.
 */
final class LateKeep {
  private static final Pattern READ =
      Pattern.compile("\\$\\s*keep(?:\\s*\\?\\s*([\\p{L}_][\\p{L}\\p{N}_.-]*))?");

  private LateKeep() {}

  static void check(Part root, String place) {
    check(root, true, place);
  }

  /** With {@code onTheWay}, the part's value is a result's, and no fallback can replace it. */
  private static void check(Part part, boolean onTheWay, String place) {
    boolean open = onTheWay && (part.isList() ? part.fansOut() : part.count() != Part.Count.ALL);
    part.keep()
        .forEach(
            (name, entry) -> {
              if (entry.leadsOn()) {
                checkEntry(part, name, open, Compiler.join(place, entry.path()));
              }
            });
    part.choices().forEach(choice -> check(choice, open, place));
    part.children().forEach(child -> check(child, false, place));
    if (part.take() instanceof Take.Follow follow) {
      check(follow.part(), open, place);
    }
  }

  private static void checkEntry(Part owner, String name, boolean onTheWay, String here) {
    if (!onTheWay) {
      throw Fault.invalid(
          here,
          "inside fields, keep, all or fallbacks, a keep takes values from its own page only; make this entry a field, or move the keep further out");
    }
    if (fills(owner, name)
        || owner.fields().values().stream()
            .flatMap(LateKeep::within)
            .anyMatch(part -> fills(part, name) || reads(part, name))) {
      throw Fault.invalid(
          here,
          "comes from another page, too late for the fields, url or request beside this keep; use it inside a follow beside the keep, or follow that page first");
    }
  }

  /** A part and all within it, on any page. */
  private static Stream<Part> within(Part outer) {
    return outer
        .onPage()
        .flatMap(
            part ->
                part.take() instanceof Take.Follow follow
                    ? Stream.concat(Stream.of(part), within(follow.part()))
                    : Stream.of(part));
  }

  private static boolean fills(Part part, String name) {
    return part.take() instanceof Take.Follow follow && follow.target().fills(name);
  }

  /** Any use of {@code $keep} but {@code $keep?other} may reach the entry. */
  private static boolean reads(Part part, String name) {
    XPath xpath = part.selection().xpath();
    return xpath != null
        && xpath.readsKeep()
        && READ.matcher(xpath.toString())
            .results()
            .anyMatch(read -> read.group(1) == null || read.group(1).equals(name));
  }
}
