package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.dexbacked.DexBackedMethod;
import com.android.tools.smali.dexlib2.iface.AnnotationElement;
import com.android.tools.smali.dexlib2.iface.ClassDef;
import com.android.tools.smali.dexlib2.iface.Field;
import com.android.tools.smali.dexlib2.iface.Method;
import com.android.tools.smali.dexlib2.iface.MethodParameter;
import com.android.tools.smali.dexlib2.iface.reference.MethodReference;
import com.android.tools.smali.dexlib2.iface.value.AnnotationEncodedValue;
import com.android.tools.smali.dexlib2.iface.value.MethodEncodedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** Writes one dex class as a class file. A method that cannot be translated throws a LinkageError when it is called. */
final class ClassTranslator {
  private static final int JVM_FLAGS = 0xffff;
  private static final int MAX_HANDLERS = 0xffff;

  private final ClassDef source;
  private final DexClasses classes;
  private final Annotations annotations;
  private final Parents parents;
  private final Set<String> oversizedMethods = new LinkedHashSet<>();
  /** Those that have a part that is still too long. */
  private final Set<String> unsplittableMethods = new LinkedHashSet<>();
  /** The method that each part was cut from. */
  private final Map<String, String> wholes = new HashMap<>();

  ClassTranslator(ClassDef source, DexClasses classes) {
    this.source = source;
    this.classes = classes;
    annotations = new Annotations(source.getAnnotations());
    parents = new Parents(source.getSuperclass(), new LinkedHashSet<>(source.getInterfaces()));
  }

  byte[] translate(UnaryOperator<ClassVisitor> filter) {
    while (true) {
      // Without frames, ASM's COMPUTE_MAXS gives too small a stack after a handler, and the collector then aborts.
      ClassWriter writer = new ClassWriter(0);
      write(filter.apply(writer));
      try {
        return writer.toByteArray();
      } catch (MethodTooLargeException tooLarge) {
        String method =
            wholes.getOrDefault(tooLarge.getMethodName(), tooLarge.getMethodName() + tooLarge.getDescriptor());
        if (!oversizedMethods.add(method) && !unsplittableMethods.add(method)) {
          throw tooLarge;
        }
      }
    }
  }

  private void write(ClassVisitor output) {
    List<MethodNode> methods = new ArrayList<>();
    wholes.clear();
    for (Method method : source.getMethods()) {
      translate(method, methods);
    }
    int access = source.getAccessFlags() & JVM_FLAGS;
    output.visit(Opcodes.V1_8, (access & Opcodes.ACC_INTERFACE) == 0 ? access | Opcodes.ACC_SUPER : access,
        DexClasses.internalName(source.getType()), annotations.signature(),
        DexClasses.internalName(source.getSuperclass()),
        parents.interfaces().stream().map(DexClasses::internalName).toArray(String[] ::new));
    output.visitSource(source.getSourceFile(), null);
    writeNesting(output);
    annotations.write(type -> output.visitAnnotation(type, true));
    for (Field field : source.getFields()) {
      Annotations own = new Annotations(field.getAnnotations());
      FieldVisitor written = output.visitField(field.getAccessFlags() & JVM_FLAGS, field.getName(), field.getType(),
          own.signature(), Annotations.constantOf(field.getInitialValue()));
      own.write(type -> written.visitAnnotation(type, true));
    }
    for (MethodNode method : methods) {
      method.accept(output);
    }
    output.visitEnd();
  }

  /** The JVM requires that a nested class and the class around it both list the nesting. */
  private void writeNesting(ClassVisitor output) {
    if (annotations.get("EnclosingMethod.value") instanceof MethodEncodedValue enclosing) {
      MethodReference method = enclosing.getValue();
      output.visitOuterClass(DexClasses.internalName(method.getDefiningClass()), method.getName(), describe(method));
    } else if (Annotations.constantOf(annotations.get("EnclosingClass.value")) instanceof Type outer
        && Annotations.constantOf(annotations.get("InnerClass.name")) == null) {
      output.visitOuterClass(outer.getInternalName(), null, null);
    }
    writeInnerClass(output, source.getType(), annotations);
    Set<String> nested = new LinkedHashSet<>(classes.namedAsNestedIn(source.getType()));
    annotations.list("MemberClasses.value").forEach(member -> nested.add(member.toString()));
    for (String type : nested) {
      if (classes.find(type) != null) {
        writeInnerClass(output, type, new Annotations(classes.find(type).getAnnotations()));
      }
    }
  }

  private static void writeInnerClass(ClassVisitor output, String type, Annotations own) {
    if (Annotations.constantOf(own.get("InnerClass.accessFlags")) instanceof Integer access) {
      String name = (String) Annotations.constantOf(own.get("InnerClass.name"));
      Type outer = name == null ? null : (Type) Annotations.constantOf(own.get("EnclosingClass.value"));
      output.visitInnerClass(
          DexClasses.internalName(type), outer == null ? null : outer.getInternalName(), name, access);
    }
  }

  private void translate(Method method, List<MethodNode> methods) {
    MethodNode output = declare(method);
    if (method.getImplementation() == null) {
      methods.add(output);
      return;
    }
    try {
      if (!oversizedMethods.contains(output.name.concat(output.desc))) {
        MethodTranslator.translate(method, classes, parents, output);
        if (output.tryCatchBlocks.size() <= MAX_HANDLERS) {
          methods.add(output);
          return;
        }
      }
      split(method, methods);
    } catch (UnsupportedOperationException unsupported) {
      methods.add(failing(method, unsupported.getMessage()));
    }
  }

  private void split(Method method, List<MethodNode> methods) {
    MethodNode output = declare(method);
    String whole = output.name + output.desc;
    MethodTranslator.translateWithCuts(method, classes, parents, output);
    String prefix = output.name.replaceAll("[<>]", "") + "$part" + methods.size() + "_";
    List<MethodNode> parts = Splitter.split(
        output, DexClasses.internalName(source.getType()), classes.isInterface(source.getType()), prefix);
    if (unsplittableMethods.contains(whole)
        || parts.stream().anyMatch(part -> part.tryCatchBlocks.size() > MAX_HANDLERS)) {
      throw new UnsupportedOperationException("a method that is too long for the JVM");
    }
    parts.forEach(part -> wholes.put(part.name, whole));
    methods.add(output);
    methods.addAll(parts);
  }

  private MethodNode failing(Method method, String cause) {
    MethodNode output = declare(method);
    output.visitTypeInsn(Opcodes.NEW, "java/lang/LinkageError");
    output.visitInsn(Opcodes.DUP);
    output.visitLdcInsn("tapsight cannot translate " + cause);
    output.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/LinkageError", "<init>", "(Ljava/lang/String;)V", false);
    output.visitInsn(Opcodes.ATHROW);
    output.visitMaxs(3, Type.getArgumentsAndReturnSizes(output.desc) >> 2);
    return output;
  }

  private MethodNode declare(Method method) {
    Annotations own = new Annotations(method.getAnnotations());
    MethodNode output = new MethodNode(
        Opcodes.ASM9, method.getAccessFlags() & JVM_FLAGS, method.getName(), describe(method), own.signature(), null);
    own.list("Throws.value").forEach(type -> output.exceptions.add(((Type) type).getInternalName()));
    own.write(type -> output.visitAnnotation(type, true));
    List<Object> names = own.list("MethodParameters.names");
    List<Object> flags = own.list("MethodParameters.accessFlags");
    for (int i = 0; i < names.size(); i++) {
      output.visitParameter((String) names.get(i), (Integer) flags.get(i));
    }
    // A constructor's list leaves out the parameters that the compiler added at the front.
    output.visibleAnnotableParameterCount = ((DexBackedMethod) method).getParameterAnnotations().size();
    int position = 0;
    for (MethodParameter parameter : method.getParameters()) {
      int current = position++;
      new Annotations(parameter.getAnnotations()).write(type -> output.visitParameterAnnotation(current, type, true));
    }
    if (annotations.get("AnnotationDefault.value") instanceof AnnotationEncodedValue defaults) {
      for (AnnotationElement element : defaults.getElements()) {
        if (element.getName().equals(output.name)) {
          AnnotationVisitor value = output.visitAnnotationDefault();
          Annotations.writeValue(value, null, element.getValue());
          value.visitEnd();
        }
      }
    }
    return output;
  }

  private static String describe(MethodReference method) {
    StringBuilder descriptor = new StringBuilder("(");
    method.getParameterTypes().forEach(descriptor::append);
    return descriptor.append(')').append(method.getReturnType()).toString();
  }
}
