package dev.weir.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.event.Json;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.UrlTemplate;
import dev.weir.input.format.TableHeader;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.Url;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The INPUT arguments with {@code --for}, {@code --url} and {@code --id}, as events. */
public final class Inputs {
  private static final Path STDIN = Path.of("/dev/stdin");

  private final List<InputSource> sources = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final byte[] arguments;
  private final Set<String> warned = new HashSet<>();
  private Consumer<String> warnings = line -> {};

  /** What {@link #open} reads: after a survey, each file is held to what the survey saw. */
  private List<InputSource> readable = sources;

  /**
   * Checks the arguments, and reads nothing yet.
   *
   * @throws InputException if they do not fit together or a file is missing
   */
  public Inputs(
      List<String> inputs,
      List<String> forSpecs,
      @Nullable String urlTemplate,
      @Nullable String idColumn,
      InputStream stdin) {
    this.arguments =
        Json.bytes(Json.MAPPER.valueToTree(Arrays.asList(inputs, forSpecs, urlTemplate, idColumn)));
    if (urlTemplate != null
        && !UrlTemplate.startsAsUrl(urlTemplate)
        && !UrlTemplate.isOnePlace(urlTemplate)) {
      throw new InputException(
          "--url must start with https:// or http://, as in --url 'https://example.org/{sku}', or be one column, as in --url '{link}'");
    }
    // With no table to fill it from, --url is one more way to give the URL that --for fills.
    boolean forFillsUrl = urlTemplate != null && inputs.isEmpty() && !forSpecs.isEmpty();
    List<String> named = forFillsUrl ? List.of(requireNonNull(urlTemplate)) : inputs;
    UrlTemplate template = urlTemplate == null || forFillsUrl ? null : new UrlTemplate(urlTemplate);
    if (named.isEmpty()) {
      throw new InputException("no input; name a URL, a file, or - for standard input");
    } else if (Collections.frequency(named, "-") > 1) {
      throw new InputException("- is named twice, and standard input can be read only once");
    }
    List<ForOption> forOptions = forSpecs.stream().map(ForOption::parse).toList();
    for (String input : named) {
      sources.add(
          UrlTemplate.startsAsUrl(input.strip())
              ? new UrlSource(
                  input.strip(), forOptions, idColumn, "argument " + (sources.size() + 1))
              : source(FileSource.of(input, stdin, new TableHeader.Wanted(template, idColumn))));
    }
    refuseUnused(forOptions, template, idColumn);
  }

  private InputSource source(FileSource file) {
    Path path = file.path();
    if (path != null && file.isFile()) {
      files.add(path);
    } else if (path == null && Files.isRegularFile(STDIN)) {
      files.add(STDIN);
    }
    return path != null && file.isPage()
        ? new UrlSource(Url.of(path).toString(), List.of(), null, file.name())
        : file;
  }

  /** Names where the reader says what is amiss with a failure record that is tried again. */
  public Inputs warningTo(Consumer<String> lines) {
    warnings = lines;
    return this;
  }

  private void warn(Entry entry) {
    if (entry.event() instanceof RetryEvent retry
        && retry.warning() != null
        && (retry.lost() || warned.add(retry.warning()))) {
      warnings.accept("weir: " + entry.place() + ": " + retry.warning());
    }
  }

  private void refuseUnused(
      List<ForOption> forOptions, @Nullable UrlTemplate template, @Nullable String id) {
    Set<String> names = new HashSet<>();
    for (ForOption option : forOptions) {
      if (!names.add(option.name())) {
        throw new InputException(
            "--for " + option.name() + " is given twice; list its values in one");
      } else if (sources.stream()
          .noneMatch(s -> s instanceof UrlSource url && url.uses(option.name()))) {
        throw new InputException(
            "--for %s is not used; put {%s} in a URL argument"
                .formatted(option.name(), option.name()));
      }
    }
    boolean table =
        sources.stream().anyMatch(s -> s instanceof FileSource file && file.mayBeTable());
    if (template != null && template.names().isEmpty()) {
      throw new InputException(
          "--url names no column; write one in braces, as in 'https://example.org/{sku}'");
    } else if (template != null && !table) {
      throw new InputException(
          "--url is filled from a CSV or TSV file's columns, and no input is one");
    } else if (id != null && !table && !names.contains(id)) {
      throw new InputException(
          "--id " + id + " names neither a column of a CSV or TSV file nor a --for");
    }
  }

  /** Whether an input can be read only once. */
  public boolean hasPipe() {
    return sources.stream().anyMatch(source -> source instanceof FileSource file && !file.isFile());
  }

  /** Refuses an output file, given by {@code option}, that would wipe out one of the inputs. */
  public void refuseToOverwrite(Path output, String option) {
    for (Path file : files) {
      try {
        if (Files.exists(output) && Files.isSameFile(file, output)) {
          throw new InputException(
              option + " " + output + " would overwrite the input; choose another name");
        }
      } catch (IOException e) {
        throw InputException.of(output.toString(), e);
      }
    }
  }

  /**
   * All entries in order, with one file open at a time. After a {@link #summarize}, the reader
   * throws an {@link InputException} rather than give an entry that the survey did not see, or end
   * early.
   */
  public EntryReader open() {
    Iterator<InputSource> rest = readable.iterator();
    return new EntryReader() {
      private EntryReader current = () -> null;

      @Override
      public @Nullable Entry next() {
        Entry entry = current.next();
        while (entry == null && rest.hasNext()) {
          current.close();
          current = rest.next().open();
          entry = current.next();
        }
        if (entry != null) {
          warn(entry);
        }
        return entry;
      }

      @Override
      public void close() {
        current.close();
      }
    };
  }

  /**
   * Reads every file to its end, so that a bad one is refused before any request. The visitor sees
   * all their entries, and the first of each URL argument. Pipes are left unread.
   */
  public InputSummary summarize(Consumer<Entry> visitor) {
    Set<String> keepNames = new LinkedHashSet<>();
    AtomicLong seen = new AtomicLong();
    Consumer<Entry> visit =
        entry -> {
          entry.event().path("keep").fieldNames().forEachRemaining(keepNames::add);
          visitor.accept(entry);
        };
    List<InputSource> checked = new ArrayList<>();
    MessageDigest digest = JobKeys.sha256();
    digest.update(arguments);
    long total = 0;
    boolean known = true;
    for (InputSource source : sources) {
      if (source instanceof UrlSource url) {
        visit.accept(url.get(0));
        total += url.size();
        known &= total >= 0;
        checked.add(url);
      } else if (source instanceof FileSource file && file.isFile()) {
        MessageDigest content = JobKeys.sha256();
        checked.add(
            CheckedFile.read(file, visit.andThen(entry -> seen.incrementAndGet()), content));
        digest.update(content.digest());
      } else {
        known = false;
        digest.update(UUID.randomUUID().toString().getBytes(UTF_8));
        checked.add(source);
      }
    }
    readable = checked;
    total += seen.get();
    return new InputSummary(
        known && total >= 0 ? OptionalLong.of(total) : OptionalLong.empty(),
        List.copyOf(keepNames),
        HexFormat.of().formatHex(digest.digest()));
  }

  /** The names of the files whose content is no longer what the survey saw. */
  public List<String> changed() {
    List<String> names = new ArrayList<>();
    for (InputSource source : readable) {
      try {
        if (source instanceof CheckedFile file && file.hasChanged()) {
          names.add(file.name());
        }
      } catch (InputException unreadable) {
        // Nothing is known of its content, so nothing is said.
      }
    }
    return names;
  }
}
