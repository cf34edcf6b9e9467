package dev.weir.input.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.UrlTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A URL argument, once for each combination of its --for values. The last varies fastest. */
final class UrlSource implements InputSource {
  private final UrlTemplate template;
  private final List<ForOption> forOptions;
  private final @Nullable String idName;
  private final String place;
  private final long size;

  UrlSource(String url, List<ForOption> all, @Nullable String idName, String place) {
    this.template = new UrlTemplate(url);
    this.forOptions =
        all.stream().filter(option -> template.names().contains(option.name())).toList();
    this.idName = idName;
    this.place = place;
    for (String name : template.names()) {
      if (forOptions.stream().noneMatch(option -> option.name().equals(name))) {
        throw new InputException(
            "%s: nothing fills {%s}; add --for %s=VALUES, or write %%7B and %%7D for plain braces"
                .formatted(place, name, name));
      }
    }
    try {
      this.size = forOptions.stream().mapToLong(ForOption::size).reduce(1, Math::multiplyExact);
    } catch (ArithmeticException e) {
      throw new InputException("--for gives more than " + Long.MAX_VALUE + " URLs; narrow a range");
    }
  }

  boolean uses(String name) {
    return template.names().contains(name);
  }

  long size() {
    return size;
  }

  Entry get(long index) {
    ObjectNode keep = Json.object();
    long stride = size;
    for (ForOption option : forOptions) {
      long values = option.size();
      stride /= values;
      keep.set(option.name(), option.get(index / stride % values));
    }
    Entry entry = Entry.ofUrl(template.fill(name -> keep.path(name).asText()), place);
    if (idName != null && keep.has(idName)) {
      entry.event().put("id", keep.path(idName).asText());
    }
    if (!keep.isEmpty()) {
      entry.event().set("keep", keep);
    }
    return entry;
  }

  @Override
  public EntryReader open() {
    return new EntryReader() {
      private long index;

      @Override
      public @Nullable Entry next() {
        return index < size ? get(index++) : null;
      }
    };
  }
}
