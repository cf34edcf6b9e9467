package dev.weir.page.read;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.limit.HeavyTurn;
import dev.weir.limit.MemoryBudget;
import dev.weir.page.call.Redactor;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.runtime.CrashGuard;
import dev.weir.page.runtime.WorkContext;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.url.Url;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a query on a page that is held whole, within the limits of memory. Thread-safe. */
final class WholePages {
  private final WorkContext work;
  private final CrashGuard crashGuard;
  private final Semaphore arrivingPages;
  private final boolean secretHeaders;

  /** {@code threads} is how many may wait for a body that is still arriving. */
  WholePages(WorkContext work, CrashGuard crashGuard, int threads) {
    this.work = work;
    this.crashGuard = crashGuard;
    secretHeaders = OriginHeaders.hasSecrets(work.settings().headers());
    long fit = MemoryBudget.ARRIVING_BODIES.bytes() / work.settings().maxBody();
    arrivingPages = new Semaphore((int) Math.max(1, Math.min(fit, threads)));
  }

  /** Returns where the page sends a browser on to, if it is only a redirect. */
  @Nullable Url read(
      LoadedPage load,
      Extractor extractor,
      Page page,
      boolean arriving,
      IOSupplier<byte[]> body,
      PageOutput output)
      throws IOException {
    PageTask task = load.task();
    if (arriving) {
      arrivingPages.acquireUninterruptibly();
    }
    try (CrashGuard.Watch watch = crashGuard.watch(task, CrashGuard.PAGE_TRIES)) {
      // Loading a body can exhaust the heap too, but one that is still arriving mostly waits.
      if (!arriving) {
        watch.running();
      }
      byte[] bytes = decoded(body);
      watch.running();
      // A body that was still arriving could not hold a turn until now.
      return HeavyTurn.onPage(() -> query(load, extractor, page, bytes, output)).orElse(null);
    } finally {
      if (arriving) {
        arrivingPages.release();
      }
    }
  }

  private static byte[] decoded(IOSupplier<byte[]> body) throws IOException {
    try {
      return body.get();
    } catch (OutOfMemoryError e) {
      throw new Fault(Reason.TOO_LARGE, "the body does not fit in memory; raise -Xmx in JAVA_OPTS");
    }
  }

  private Optional<Url> query(
      LoadedPage load, Extractor extractor, Page page, byte[] bytes, PageOutput output) {
    HeavyTurn.before(bytes.length);
    PageTask task = load.task();
    long start = System.nanoTime();
    SiteLinks links =
        new SiteLinks(
            task,
            secretHeaders
                || load.site().hasCredentials()
                || OriginHeaders.hasSecrets(task.job().lineage().request().headers()));
    Redactor redactor = load.secrets().redactor();
    PageReferrer referrer = new PageReferrer(page, bytes);
    boolean copies = Job.copyHeader(task.job().headers()) != null;
    long most = MemoryBudget.PAGE_OUTPUT.bytes();
    AtomicReference<@Nullable Url> refresh = new AtomicReference<>();
    extractor.run(
        page,
        bytes,
        found -> {
          if (found instanceof Found.Redirect redirect) {
            refresh.set(redirect.target());
          }
          Found wanted = copies ? new PageCopy(page, bytes).into(found, redactor.secrets()) : found;
          output.accept(referrer.onto(redactor.of(links.atHome(wanted))));
          HeavyTurn.before(output.bytes());
          if (output.bytes() > most) {
            throw new Fault(
                Reason.TOO_LARGE,
                "the results of this one page take more than %s; select or keep less, or give Java a larger heap"
                    .formatted(Units.showSize(most)));
          }
        });
    work.meters().extracted(page, bytes, redactor.secrets(), System.nanoTime() - start);
    return Optional.ofNullable(refresh.get());
  }
}
