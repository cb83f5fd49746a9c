export * from './capture';
export * from './errors';
export * from './fit';
export * from './store';
export * from './text';
