package dev.weir.page.browser.devtools;

import dev.weir.event.Reason;

/** Why a page could not be rendered. It has no stack trace. */
public final class RenderException extends RuntimeException {
  /** What may help. */
  public enum Remedy {
    NONE,
    RETRY,
    /** The browser has died, most likely through no fault of this page. */
    NEW_BROWSER
  }

  private final Reason reason;
  private final Remedy remedy;
  private final int status;

  public RenderException(Remedy remedy, String message) {
    this(Reason.RENDER_ERROR, 0, remedy, message);
  }

  /** For a page that fails as a plain one could. The status is 0 if there is none to tell. */
  public RenderException(Reason reason, int status, Remedy remedy, String message) {
    super(message, null, false, false);
    this.reason = reason;
    this.status = status;
    this.remedy = remedy;
  }

  /** A fault that another attempt would meet again. */
  public static RenderException permanent(String message) {
    return new RenderException(Remedy.NONE, message);
  }

  /** A fault that may pass. */
  public static RenderException temporary(String message) {
    return new RenderException(Remedy.RETRY, message);
  }

  public static RenderException tooLarge(String message) {
    return new RenderException(Reason.TOO_LARGE, 0, Remedy.NONE, message);
  }

  public Reason reason() {
    return reason;
  }

  public int status() {
    return status;
  }

  public Remedy remedy() {
    return remedy;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
