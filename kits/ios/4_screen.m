// One sample of the app's windows: their scroll views, and what is moving. Main thread only.

#import <UIKit/UIKit.h>

#include <math.h>

/// CGRectIntersection would need CoreGraphics, which the kit does not link.
static CGRect Overlap(CGRect a, CGRect b) {
  const CGFloat x = fmax(a.origin.x, b.origin.x);
  const CGFloat y = fmax(a.origin.y, b.origin.y);
  return CGRectMake(x, y, fmax(0, fmin(a.origin.x + a.size.width, b.origin.x + b.size.width) - x),
                    fmax(0, fmin(a.origin.y + a.size.height, b.origin.y + b.size.height) - y));
}

/// JSON has no infinity.
static NSNumber *Points(CGFloat length) {
  return @(isfinite(length) ? length : 0);
}

static NSDictionary *DescribeScroller(UIScrollView *scroller, CGRect frame) {
  const UIEdgeInsets insets = scroller.adjustedContentInset;
  const CGSize content = scroller.contentSize;
  const CGSize window = scroller.bounds.size;
  return @{
    @"frame" : @[ Points(frame.origin.x), Points(frame.origin.y), Points(frame.size.width), Points(frame.size.height) ],
    @"offset" : @[ Points(scroller.contentOffset.x + insets.left), Points(scroller.contentOffset.y + insets.top) ],
    @"limit" : @[
      Points(fmax(0, insets.left + content.width + insets.right - window.width)),
      Points(fmax(0, insets.top + content.height + insets.bottom - window.height))
    ],
  };
}

@interface TapsightSample : NSObject
@property(nonatomic, readonly) NSMutableArray<NSDictionary *> *scrollers;  ///< Back to front, within a window.
@property(nonatomic, readonly) NSString *motion;  ///< Motion visible in this one sample; nil if none.
@property(nonatomic, readonly) BOOL moved;        ///< Since the sample before, however long ago that was.
@end

@implementation TapsightSample {
  id<UICoordinateSpace> _screen;
}

- (instancetype)init {
  if ((self = [super init])) {
    _scrollers = [NSMutableArray array];
    for (UIScene *scene in UIApplication.sharedApplication.connectedScenes) {
      if ([scene isKindOfClass:[UIWindowScene class]] &&
          (scene.activationState == UISceneActivationStateForegroundActive ||
           scene.activationState == UISceneActivationStateForegroundInactive)) {
        _screen = ((UIWindowScene *)scene).screen.coordinateSpace;  // Rotates with the interface.
        for (UIWindow *window in ((UIWindowScene *)scene).windows) {
          [self visitLayer:window.layer within:_screen.bounds paused:NO];
        }
      }
    }
  }
  return self;
}

- (void)visitLayer:(CALayer *)layer within:(CGRect)clip paused:(BOOL)paused {
  if (layer.hidden) {
    return;
  }
  paused = paused || layer.speed == 0;
  // Before the test of opacity, which is 0 from the start of a fade.
  if (_motion == nil && !paused && IsAnimating(layer)) {
    _motion = @"an animation is running";
  }
  if (layer.opacity < 0.01F) {
    return;
  }
  _moved = HasMoved(layer) || _moved;
  id owner = layer.delegate;
  if ([owner isKindOfClass:[UIView class]] && ((UIView *)owner).layer == layer) {
    clip = [self visitView:owner within:clip];
  }
  for (CALayer *sublayer in [layer.sublayers copy]) {
    [self visitLayer:sublayer within:clip paused:paused];
  }
}

/// Gives the part of the screen in which its subviews can show.
- (CGRect)visitView:(UIView *)view within:(CGRect)clip {
  UIResponder *next = view.nextResponder;
  if ([next isKindOfClass:[UIViewController class]] && ((UIViewController *)next).transitionCoordinator != nil) {
    _motion = @"a transition is running";
  }
  UIScrollView *scroller = [view isKindOfClass:[UIScrollView class]] ? (UIScrollView *)view : nil;
  if (scroller == nil && !view.clipsToBounds) {
    return clip;
  }
  const CGRect frame = [view convertRect:view.bounds toCoordinateSpace:_screen];
  const CGRect shown = Overlap(frame, clip);
  if (scroller.scrollEnabled && shown.size.width > 0 && shown.size.height > 0) {
    [_scrollers addObject:DescribeScroller(scroller, frame)];
    if (scroller.dragging || scroller.decelerating) {
      _motion = @"a list is scrolling";
    }
  }
  return view.clipsToBounds ? shown : clip;
}

@end
