package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.ExceptionHandler;
import com.android.tools.smali.dexlib2.iface.MethodImplementation;
import com.android.tools.smali.dexlib2.iface.TryBlock;
import com.android.tools.smali.dexlib2.iface.debug.DebugItem;
import com.android.tools.smali.dexlib2.iface.debug.LineNumber;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.OffsetInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchElement;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchPayload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A dex method's instructions, with where each may go next. Positions are indexes into {@link #instructions}. */
final class ControlFlow {
  /** A null type catches everything. */
  record Handler(String type, int target) {}

  final List<Instruction> instructions = new ArrayList<>();
  /** The instructions that a jump or an exception leads to. */
  final BitSet targets = new BitSet();
  /** Each instruction's source line, where a new line starts. */
  final int[] lines;
  private final int[] addresses;
  private final Handler[][] handlers;

  ControlFlow(MethodImplementation body) {
    body.getInstructions().forEach(instructions::add);
    int count = instructions.size();
    addresses = new int[count + 1];
    for (int i = 0; i < count; i++) {
      addresses[i + 1] = addresses[i] + instructions.get(i).getCodeUnits();
    }
    lines = new int[count + 1];
    for (DebugItem item : body.getDebugItems()) {
      int index = indexAt(item.getCodeAddress());
      if (item instanceof LineNumber line && index >= 0) {
        lines[index] = line.getLineNumber();
      }
    }
    handlers = new Handler[count][];
    for (TryBlock<? extends ExceptionHandler> block : body.getTryBlocks()) {
      addHandlers(block);
    }
    for (int i = 0; i < count; i++) {
      Opcode opcode = instructions.get(i).getOpcode();
      if (opcode == Opcode.PACKED_SWITCH || opcode == Opcode.SPARSE_SWITCH) {
        targets.set(i + 1);
        for (SwitchElement element : ((SwitchPayload) payloadOf(i)).getSwitchElements()) {
          targets.set(targetOf(i, element.getOffset()));
        }
      } else if (instructions.get(i) instanceof OffsetInstruction && opcode != Opcode.FILL_ARRAY_DATA) {
        targets.set(targetOf(i));
      }
    }
  }

  Handler[] handlersOf(int index) {
    return handlers[index] == null || !instructions.get(index).getOpcode().canThrow() ? new Handler[0]
                                                                                      : handlers[index];
  }

  int targetOf(int index) {
    return targetOf(index, ((OffsetInstruction) instructions.get(index)).getCodeOffset());
  }

  int targetOf(int index, int offset) {
    return indexAt(addresses[index] + offset);
  }

  /** The table of a switch, or the data of an array. */
  Instruction payloadOf(int index) {
    return instructions.get(targetOf(index));
  }

  private void addHandlers(TryBlock<? extends ExceptionHandler> block) {
    List<Handler> found = new ArrayList<>();
    for (ExceptionHandler handler : block.getExceptionHandlers()) {
      int target = indexAt(handler.getHandlerCodeAddress());
      found.add(new Handler(handler.getExceptionType(), target));
      targets.set(target);
    }
    Handler[] all = found.toArray(new Handler[0]);
    int end = block.getStartCodeAddress() + block.getCodeUnitCount();
    for (int i = indexAt(block.getStartCodeAddress()); addresses[i] < end; i++) {
      handlers[i] = all;
    }
  }

  private int indexAt(int address) {
    return Arrays.binarySearch(addresses, address);
  }
}
