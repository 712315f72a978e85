package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.Method;
import com.android.tools.smali.dexlib2.iface.instruction.DualReferenceInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.FiveRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.OneRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.ReferenceInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.RegisterRangeInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.ThreeRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.TwoRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.VariableRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.WideLiteralInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.formats.ArrayPayload;
import com.android.tools.smali.dexlib2.iface.reference.FieldReference;
import com.android.tools.smali.dexlib2.iface.reference.MethodProtoReference;
import com.android.tools.smali.dexlib2.iface.reference.MethodReference;
import com.android.tools.smali.dexlib2.iface.reference.Reference;
import com.android.tools.smali.dexlib2.iface.reference.StringReference;
import com.android.tools.smali.dexlib2.iface.reference.TypeReference;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Translates the dex instructions that do not jump. */
final class Operations {
  /** In the order of the JVM's codes for `newarray`, from T_BOOLEAN on. */
  private static final String PRIMITIVES = "ZCFDBSIJ";
  private static final String[] BOXES = {
      "Boolean", "Character", "Float", "Double", "Byte", "Short", "Integer", "Long", "Void"};
  /** In the order of the variants of aget and aput. The first two leave the element's type open. */
  private static final String[] ELEMENTS = {null, null, "Ljava/lang/Object;", "Z", "B", "C", "S"};

  private final ControlFlow flow;
  private final Registers registers;
  private final DexClasses classes;
  private final Method method;
  private final Parents parents;
  private final boolean marksCuts;
  /** The stack is empty between dex instructions. Apart from a call, none needs more than a long's `aput`. */
  private int stackSize = 4;
  private int index;
  private Instruction instruction;
  private Label[] protectedRange;

  Operations(
      ControlFlow flow, Registers registers, DexClasses classes, Method method, Parents parents, boolean marksCuts) {
    this.flow = flow;
    this.registers = registers;
    this.classes = classes;
    this.method = method;
    this.parents = parents;
    this.marksCuts = marksCuts;
  }

  static boolean isBetween(Opcode opcode, Opcode first, Opcode last) {
    return opcode.ordinal() >= first.ordinal() && opcode.ordinal() <= last.ordinal();
  }

  static int widthOf(CharSequence type) {
    return type.charAt(0) == 'J' || type.charAt(0) == 'D' ? 2 : 1;
  }

  int stackSize() {
    return stackSize;
  }

  /** Returns false if the instruction is sure to throw. */
  boolean translate(int position, Label[] range) {
    index = position;
    instruction = flow.instructions.get(index);
    protectedRange = range;
    Opcode opcode = instruction.getOpcode();
    if (isBetween(opcode, Opcode.AGET, Opcode.APUT_SHORT) || opcode == Opcode.FILL_ARRAY_DATA) {
      return accessArray(opcode);
    }
    if (isBetween(opcode, Opcode.MOVE, Opcode.MOVE_OBJECT_16)) {
      registers.move(first(), second());
    } else if (isBetween(opcode, Opcode.CONST_4, Opcode.CONST_WIDE_HIGH16)) {
      registers.setConstant(first(), literal(), opcode.setsWideRegister());
    } else if (isBetween(opcode, Opcode.RETURN_VOID, Opcode.RETURN_OBJECT)) {
      if (opcode != Opcode.RETURN_VOID) {
        load(first(), method.getReturnType());
      }
      registers.code.visitInsn(Type.getType(method.getReturnType()).getOpcode(Opcodes.IRETURN));
    } else if (isBetween(opcode, Opcode.IGET, Opcode.SPUT_SHORT)) {
      accessField(opcode);
    } else if (isBetween(opcode, Opcode.INVOKE_VIRTUAL, Opcode.INVOKE_INTERFACE_RANGE)
        || isBetween(opcode, Opcode.INVOKE_POLYMORPHIC, Opcode.INVOKE_POLYMORPHIC_RANGE)) {
      invoke(opcode);
    } else if (Arithmetic.TABLE.containsKey(opcode)) {
      calculate(opcode, Arithmetic.TABLE.get(opcode));
    } else if (!isBetween(opcode, Opcode.MOVE_RESULT, Opcode.MOVE_RESULT_OBJECT) && opcode != Opcode.NOP) {
      handleObject(opcode);
    }
    return true;
  }

  private void handleObject(Opcode opcode) {
    switch (opcode) {
      case MOVE_EXCEPTION:
        registers.store(first(), Value.OBJECT);
        break;
      case CONST_STRING:
      case CONST_STRING_JUMBO:
        loadConstant(((StringReference) reference()).getString());
        break;
      case CONST_CLASS:
        loadClass(type());
        break;
      case MONITOR_ENTER:
        apply(first(), Opcodes.MONITORENTER);
        break;
      case MONITOR_EXIT:
        apply(first(), Opcodes.MONITOREXIT);
        break;
      case THROW:
        apply(first(), Opcodes.ATHROW);
        break;
      case ARRAY_LENGTH:
        apply(second(), Opcodes.ARRAYLENGTH);
        registers.store(first(), Value.INT);
        break;
      case CHECK_CAST:
        registers.load(first(), Value.OBJECT);
        applyType(Opcodes.CHECKCAST, type());
        registers.store(first(), Value.ofType(type()));
        break;
      case INSTANCE_OF:
        registers.load(second(), Value.OBJECT);
        applyType(Opcodes.INSTANCEOF, type());
        registers.store(first(), Value.INT);
        break;
      case NEW_INSTANCE:
        applyType(Opcodes.NEW, type());
        registers.store(first(), Value.OBJECT);
        break;
      case NEW_ARRAY:
        registers.load(second(), Value.INT);
        newArray(type());
        registers.store(first(), Value.ofType(type()));
        break;
      case FILLED_NEW_ARRAY:
      case FILLED_NEW_ARRAY_RANGE:
        newFilledArray(type());
        break;
      default:
        throw new UnsupportedOperationException("the dex instruction " + opcode.name);
    }
  }

  private void loadClass(String type) {
    if (type.length() > 1) {
      loadConstant(Type.getType(type));
    } else {
      String box = "java/lang/".concat(BOXES[PRIMITIVES.concat("V").indexOf(type)]);
      markRange(0);
      registers.code.visitFieldInsn(Opcodes.GETSTATIC, box, "TYPE", "Ljava/lang/Class;");
      markRange(1);
      registers.store(first(), Value.OBJECT);
    }
  }

  private void loadConstant(Object constant) {
    markRange(0);
    registers.code.visitLdcInsn(constant);
    markRange(1);
    registers.store(first(), Value.OBJECT);
  }

  private void calculate(Opcode opcode, Arithmetic operation) {
    boolean isInPlace = opcode.name.endsWith("/2addr");
    boolean isReversed = opcode == Opcode.RSUB_INT || opcode == Opcode.RSUB_INT_LIT8;
    if (isReversed) {
      registers.push(literal(), Value.INT);
    }
    registers.load(isInPlace ? first() : second(), operation.left());
    if (isInPlace) {
      registers.load(second(), operation.right());
    } else if (instruction instanceof ThreeRegisterInstruction three) {
      registers.load(three.getRegisterC(), operation.right());
    } else if (opcode == Opcode.NOT_INT || opcode == Opcode.NOT_LONG) {
      registers.push(-1, operation.right());
    } else if (operation.right() != 0 && !isReversed) {
      registers.push(literal(), Value.INT);
    }
    emit(operation.opcode());
    registers.store(first(), operation.result());
  }

  private void accessField(Opcode opcode) {
    FieldReference field = (FieldReference) reference();
    String type = field.getType();
    boolean isStatic = opcode.isStaticFieldAccessor();
    boolean reads = opcode.setsRegister();
    if (!isStatic) {
      registers.load(second(), Value.OBJECT);
    }
    if (!reads) {
      load(first(), type);
    }
    markRange(0);
    registers.code.visitFieldInsn((isStatic ? Opcodes.GETSTATIC : Opcodes.GETFIELD) + (reads ? 0 : 1),
        DexClasses.internalName(field.getDefiningClass()), field.getName(), type);
    markRange(1);
    if (reads) {
      registers.store(first(), Value.ofType(type));
    }
  }

  private boolean accessArray(Opcode opcode) {
    boolean fills = opcode == Opcode.FILL_ARRAY_DATA;
    int array = fills ? first() : second();
    String type = registers.values[array].array();
    if (Value.NULL.equals(type)) {
      apply(array, Opcodes.ATHROW);
      return false;
    }
    String element = type == null ? null : type.substring(1);
    if (element == null && !fills) {
      element = ELEMENTS[(opcode.ordinal() - Opcode.AGET.ordinal()) % ELEMENTS.length];
    }
    if (element == null) {
      throw new UnsupportedOperationException("an array whose type is not stated");
    }
    if (fills) {
      fillArray(array, element);
      return true;
    }
    registers.load(array, Value.OBJECT);
    registers.load(((ThreeRegisterInstruction) instruction).getRegisterC(), Value.INT);
    if (opcode.setsRegister()) {
      emit(Type.getType(element).getOpcode(Opcodes.IALOAD));
      registers.store(first(), Value.ofType(element));
    } else {
      load(first(), element);
      emit(Type.getType(element).getOpcode(Opcodes.IASTORE));
    }
    return true;
  }

  private void fillArray(int array, String element) {
    List<Number> data = ((ArrayPayload) flow.payloadOf(index)).getArrayElements();
    markRange(0);
    for (int i = 0; i < data.size(); i++) {
      if (marksCuts && protectedRange == null) {
        registers.code.visitInsn(Opcodes.NOP);
      }
      registers.load(array, Value.OBJECT);
      registers.push(i, Value.INT);
      registers.push(data.get(i).longValue(), Value.kindOf(element.charAt(0)));
      registers.code.visitInsn(Type.getType(element).getOpcode(Opcodes.IASTORE));
    }
    markRange(1);
  }

  private void newArray(String type) {
    if (type.length() == 2) {
      markRange(0);
      registers.code.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_BOOLEAN + PRIMITIVES.indexOf(type.charAt(1)));
      markRange(1);
    } else {
      applyType(Opcodes.ANEWARRAY, type.substring(1));
    }
  }

  private void newFilledArray(String type) {
    int count = ((VariableRegisterInstruction) instruction).getRegisterCount();
    registers.push(count, Value.INT);
    newArray(type);
    for (int i = 0; i < count; i++) {
      registers.code.visitInsn(Opcodes.DUP);
      registers.push(i, Value.INT);
      load(argument(i), type.substring(1));
      registers.code.visitInsn(Type.getType(type.substring(1)).getOpcode(Opcodes.IASTORE));
    }
    takeResult(type);
  }

  private void invoke(Opcode opcode) {
    MethodReference callee = (MethodReference) reference();
    List<? extends CharSequence> parameters = callee.getParameterTypes();
    String result = callee.getReturnType();
    if (instruction instanceof DualReferenceInstruction polymorphic) {
      parameters = ((MethodProtoReference) polymorphic.getReference2()).getParameterTypes();
      result = ((MethodProtoReference) polymorphic.getReference2()).getReturnType();
    }
    String owner = callee.getDefiningClass();
    int call = Opcodes.INVOKEVIRTUAL;
    if (opcode.name.startsWith("invoke-static")) {
      call = Opcodes.INVOKESTATIC;
    } else if (opcode.name.startsWith("invoke-interface")) {
      call = "Ljava/lang/Object;".equals(owner) ? Opcodes.INVOKEVIRTUAL : Opcodes.INVOKEINTERFACE;
    } else if (opcode.name.startsWith("invoke-direct")) {
      call = Opcodes.INVOKESPECIAL;
    } else if (opcode.name.startsWith("invoke-super")) {
      call = Opcodes.INVOKESPECIAL;
      owner = superOwner(owner);
    }
    int next = 0;
    if (call != Opcodes.INVOKESTATIC) {
      registers.load(argument(next++), Value.OBJECT);
    }
    StringBuilder descriptor = new StringBuilder("(");
    for (CharSequence parameter : parameters) {
      load(argument(next), parameter);
      next += widthOf(parameter);
      descriptor.append(parameter);
    }
    stackSize = Math.max(stackSize, next);
    String name = callee.getName();
    descriptor.append(')').append(result);
    if ("<init>".equals(name)) {
      owner = classes.findConstructorOwner(owner, parameters);
    }
    boolean onInterface = call == Opcodes.INVOKEINTERFACE
        || call != Opcodes.INVOKEVIRTUAL && !"<init>".equals(name) && classes.isInterface(owner);
    markRange(0);
    registers.code.visitMethodInsn(call, DexClasses.internalName(owner), name, descriptor.toString(), onInterface);
    markRange(1);
    takeResult(result);
  }

  private String superOwner(String named) {
    boolean isOwn = named.equals(method.getDefiningClass());
    if (!classes.isInterface(named)) {
      return isOwn ? parents.superclass() : named;
    }
    if (!isOwn) {
      parents.interfaces().add(named);
    }
    return named;
  }

  /** Does the work of the move-result that may follow. */
  private void takeResult(String type) {
    Instruction next = index + 1 < flow.instructions.size() ? flow.instructions.get(index + 1) : instruction;
    if (isBetween(next.getOpcode(), Opcode.MOVE_RESULT, Opcode.MOVE_RESULT_OBJECT)) {
      registers.store(((OneRegisterInstruction) next).getRegisterA(), Value.ofType(type));
    } else if (!"V".equals(type)) {
      registers.code.visitInsn(widthOf(type) == 2 ? Opcodes.POP2 : Opcodes.POP);
    }
  }

  private int argument(int position) {
    if (instruction instanceof RegisterRangeInstruction range) {
      return range.getStartRegister() + position;
    }
    FiveRegisterInstruction five = (FiveRegisterInstruction) instruction;
    int[] all = {
        five.getRegisterC(), five.getRegisterD(), five.getRegisterE(), five.getRegisterF(), five.getRegisterG()};
    return all[position];
  }

  private void load(int register, CharSequence type) {
    registers.load(register, Value.kindOf(type.charAt(0)));
  }

  private void apply(int register, int opcode) {
    registers.load(register, Value.OBJECT);
    emit(opcode);
  }

  private void applyType(int opcode, String type) {
    markRange(0);
    registers.code.visitTypeInsn(opcode, DexClasses.internalName(type));
    markRange(1);
  }

  private void emit(int opcode) {
    markRange(0);
    registers.code.visitInsn(opcode);
    markRange(1);
  }

  private void markRange(int end) {
    if (protectedRange != null) {
      registers.code.visitLabel(protectedRange[end]);
    }
  }

  private int first() {
    return ((OneRegisterInstruction) instruction).getRegisterA();
  }

  private int second() {
    return ((TwoRegisterInstruction) instruction).getRegisterB();
  }

  private long literal() {
    return ((WideLiteralInstruction) instruction).getWideLiteral();
  }

  private Reference reference() {
    return ((ReferenceInstruction) instruction).getReference();
  }

  private String type() {
    return ((TypeReference) reference()).getType();
  }
}
