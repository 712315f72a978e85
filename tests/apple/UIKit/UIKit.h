// The part of UIKit that kits/ios uses.

#pragma once

#import <QuartzCore/QuartzCore.h>

typedef struct UIEdgeInsets {
  CGFloat top, left, bottom, right;
} UIEdgeInsets;

typedef NS_ENUM(NSInteger, UIApplicationState) { UIApplicationStateActive = 0 };

typedef NS_ENUM(NSInteger, UISceneActivationState) {
  UISceneActivationStateForegroundActive = 0,
  UISceneActivationStateForegroundInactive = 1,
};

@protocol UIViewControllerTransitionCoordinator;

@protocol UICoordinateSpace <NSObject>
@property(nonatomic, readonly) CGRect bounds;
@end

@interface UIResponder : NSObject
@property(nonatomic, readonly) UIResponder *nextResponder;
@end

@interface UIView : UIResponder
@property(nonatomic, readonly, strong) CALayer *layer;
@property(nonatomic) CGRect bounds;
@property(nonatomic) BOOL clipsToBounds;
- (CGRect)convertRect:(CGRect)rect toCoordinateSpace:(id<UICoordinateSpace>)space;
@end

@interface UIScrollView : UIView
@property(nonatomic) CGPoint contentOffset;
@property(nonatomic) CGSize contentSize;
@property(nonatomic, readonly) UIEdgeInsets adjustedContentInset;
@property(nonatomic, getter=isScrollEnabled) BOOL scrollEnabled;
@property(nonatomic, readonly, getter=isDragging) BOOL dragging;
@property(nonatomic, readonly, getter=isDecelerating) BOOL decelerating;
@end

@interface UIWindow : UIView
@end

@interface UIViewController : UIResponder
@property(nonatomic, readonly) id<UIViewControllerTransitionCoordinator> transitionCoordinator;
@end

@interface UIScreen : NSObject
@property(readonly) id<UICoordinateSpace> coordinateSpace;
@end

@interface UIScene : UIResponder
@property(nonatomic, readonly) UISceneActivationState activationState;
@end

@interface UIWindowScene : UIScene
@property(nonatomic, readonly) UIScreen *screen;
@property(nonatomic, readonly) NSArray<UIWindow *> *windows;
@end

@interface UIApplication : UIResponder
@property(class, nonatomic, readonly) UIApplication *sharedApplication;
@property(nonatomic, readonly) UIApplicationState applicationState;
@property(nonatomic, readonly) NSSet<UIScene *> *connectedScenes;
@end
