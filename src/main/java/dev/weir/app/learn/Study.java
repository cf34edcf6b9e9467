package dev.weir.app.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Units;
import dev.weir.limit.Deadline;
import dev.weir.page.site.secret.SecretSearch;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The work on pages that have been loaded, which must end in time and give no secret away. */
final class Study {
  private final List<LoadedCopy> pages;
  private final List<SecretSearch> secrets;

  Study(List<LoadedCopy> pages) {
    this.pages = pages;
    secrets = pages.stream().flatMap(LoadedCopy::secrets).toList();
  }

  /** Runs the work, and puts what there is to say of the pages before its notes. */
  Proposal run(Duration perPage, Supplier<Proposal> work) {
    Proposal proposal = inTime(perPage, work);
    List<String> notes =
        Stream.concat(
                pages.stream().flatMap(page -> page.notes().stream()), proposal.notes().stream())
            .map(this::redacted)
            .toList();
    boolean complete = proposal.complete() && pages.stream().allMatch(LoadedCopy::isWhole);
    return new Proposal(proposal.text(), notes, complete);
  }

  private Proposal inTime(Duration perPage, Supplier<Proposal> work) {
    Duration allowed = perPage.multipliedBy(pages.size());
    long start = System.nanoTime();
    try (Deadline deadline = Deadline.after(allowed)) {
      Proposal proposal = work.get();
      // Once the time is up, every selector that is tried seems to fail.
      deadline.check();
      return proposal;
    } catch (Fault fault) {
      String late =
          "no recipe was found within %s; %s gives each page more time than %s"
              .formatted(Units.show(allowed), Flag.EXTRACT_TIMEOUT, Units.show(perPage));
      boolean timeIsUp = System.nanoTime() - start > allowed.toNanos();
      return Proposal.none(List.of(timeIsUp ? late : String.valueOf(fault.getMessage())));
    }
  }

  /** A page may repeat a secret of its site, and notes and comments quote pages. */
  String redacted(String text) {
    String clean = text;
    for (SecretSearch search : secrets) {
      clean = search.redact(clean);
    }
    return clean;
  }

  boolean repeatsSecret(JsonNode recipe) {
    // A regex or a selector may have backslashes within what it quotes.
    String text = recipe.toString();
    return secrets.stream()
        .anyMatch(search -> search.isPlainlyIn(text) || search.isPlainlyIn(text.replace("\\", "")));
  }

  static Proposal withheld() {
    return Proposal.none(
        List.of("the recipe would repeat a secret that the site was sent, so it is not shown"));
  }
}
