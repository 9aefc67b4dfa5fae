package dev.payonce.api.console;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The route itself takes effect once for a form that is sent twice, and must also answer the second time. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface SafeToRepeat {}
